package driver

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"nvptx-as/internal/input"
)

const (
	// batchBytes is how much one worker takes in a row. Handing over a small module alone costs as much as checking it.
	batchBytes = 64 << 10
	// bytesPerWorker bounds the input that is read but not yet reported. A module that exceeds the total runs alone.
	bytesPerWorker = 8 << 20
)

// Walk checks all modules among the items in parallel, and runs the passes. Results come in the order of the items.
func (r *Run) Walk(ctx context.Context, items iter.Seq[input.Item], passes ...Pass) error {
	r.collector.hold(0)
	workers := runtime.GOMAXPROCS(0)
	w := &walk{
		Run: r, passes: passes, capacity: int64(workers) * bytesPerWorker,
		pending: make(chan *batch, workers), ordered: make(chan *batch, 4*workers),
	}
	w.room = semaphore.NewWeighted(w.capacity)

	group, running := errgroup.WithContext(ctx)
	// The reader is not waited for after a failure, as it may be blocked on a pipe.
	go w.read(running, items)
	for range workers {
		group.Go(func() error { return w.work(running) })
	}
	group.Go(func() error { return w.collectBatches(running) })
	if err := group.Wait(); err != nil {
		return err
	}
	r.collector.endItems()
	for _, pass := range passes {
		if pass.End == nil {
			continue
		}
		if err := r.Do(func(job *Job) error { return pass.End(ctx, job) }); err != nil {
			return err
		}
	}
	return nil
}

type walk struct {
	*Run
	passes []Pass

	capacity int64
	room     *semaphore.Weighted
	// Each batch goes into both queues: one for the workers, and one that keeps the order.
	pending, ordered chan *batch
	// spares are batches that are done. The job of a tiny module is larger than its text.
	spares sync.Pool
}

type batch struct {
	items  []input.Item
	weight int64
	held   int64 // see [input.Place]
	jobs   []Job
	done   chan struct{}
}

func (w *walk) newBatch() *batch {
	if spare, exists := w.spares.Get().(*batch); exists {
		return spare
	}
	return new(batch)
}

func (w *walk) release(b *batch) {
	w.collector.hold(-pressure(b.weight))
	w.room.Release(min(b.weight, w.capacity))
	for i := range b.jobs {
		b.jobs[i].forget()
	}
	*b = batch{items: b.items[:0], jobs: b.jobs[:0]}
	w.spares.Put(b)
}

func (w *walk) read(ctx context.Context, items iter.Seq[input.Item]) {
	defer close(w.pending)
	defer close(w.ordered)
	// A run of ptxas is long enough to be handed over alone.
	goesAlone := len(w.Ptxas.Tools()) > 0
	next := w.newBatch()
	for item := range items {
		w.collector.enter(item.Where())
		next.items = append(next.items, item)
		next.weight += w.weight(item)
		next.held += item.Where().Held
		if goesAlone || next.weight >= batchBytes || next.held >= bytesPerWorker {
			if !w.send(ctx, next) {
				return
			}
			next = w.newBatch()
		}
	}
	w.send(ctx, next)
}

// weight is about the bytes that the work on an item reads.
func (w *walk) weight(item input.Item) int64 {
	const overhead = 512
	switch item := item.(type) {
	case *input.Module:
		if !w.skipsText(item) {
			return overhead + item.Size
		}
	case *input.Source:
		return overhead + item.Size
	}
	return overhead
}

func (w *walk) send(ctx context.Context, b *batch) bool {
	b.done = make(chan struct{})
	if w.room.Acquire(ctx, min(b.weight, w.capacity)) != nil {
		return false
	}
	w.collector.start(b.weight)
	for _, queue := range [...]chan *batch{w.pending, w.ordered} {
		select {
		case queue <- b:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// receive returns the next batch, or nil once the queue is closed or the run has failed.
func receive(ctx context.Context, queue <-chan *batch) *batch {
	select {
	case b := <-queue:
		return b
	case <-ctx.Done():
		return nil
	}
}

func (w *walk) work(ctx context.Context) error {
	memory := new(workspace)
	for b := receive(ctx, w.pending); b != nil; b = receive(ctx, w.pending) {
		b.jobs = slices.Grow(b.jobs, len(b.items))[:len(b.items)]
		for i, item := range b.items {
			b.jobs[i].options, b.jobs[i].place = &w.Options, item.Where()
			w.visit(ctx, &b.jobs[i], item, memory)
		}
		clear(b.items)
		memory.tables = nil
		if b.weight >= hugeModule {
			memory = new(workspace)
			freeGarbage()
		}
		for i := range b.jobs {
			for _, step := range b.jobs[i].withoutTree {
				step()
			}
			b.jobs[i].withoutTree = nil
		}
		close(b.done)
	}
	return context.Cause(ctx)
}

func (w *walk) collectBatches(ctx context.Context) error {
	for b := receive(ctx, w.ordered); b != nil; b = receive(ctx, w.ordered) {
		select {
		case <-b.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		for i := range b.jobs {
			if err := w.collect(&b.jobs[i]); err != nil {
				return err
			}
		}
		w.output.Progress(&w.Tally)
		w.release(b)
	}
	return context.Cause(ctx)
}
