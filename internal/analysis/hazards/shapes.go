package hazards

import (
	"slices"
	"strings"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// mostBlocks is the size of the largest cluster that every GPU with clusters can run.
const mostBlocks = 8

// mostPlanes is the greatest extent of a block in z.
const mostPlanes = 64

// declaration is what a kernel's directives say of its launch. A shape that they leave open is zero.
type declaration struct{ required, most, cluster machine.Shape }

func declaredLaunch(file *ast.File, kernel *decoded.Body) declaration {
	shape := func(directive string, limit int) machine.Shape {
		id, found := file.Directive(&file.Funcs[kernel.Func], directive)
		if !found {
			return machine.Shape{}
		}
		extent, axis := machine.Shape{1, 1, 1}, 0
		for operand := range file.Each(file.Children(id)) {
			if file.Exprs[operand].Kind == ast.Int && axis < len(extent) {
				extent[axis] = int(min(max(file.Int(operand), 1), int64(limit)+1))
				axis++
			}
		}
		if extent.Count() > limit {
			return machine.Shape{}
		}
		return extent
	}
	return declaration{
		required: shape(".reqntid", program.MostThreads), most: shape(".maxntid", program.MostThreads),
		cluster: shape(".reqnctapercluster", mostBlocks),
	}
}

// shapes returns the blocks that a kernel may be meant for, the likeliest first.
func (s *search) shapes() []machine.Shape {
	limit := s.declared.most.Count()
	// A stated block that the kernel forbids is meant for another kernel.
	switch stated := s.options.Block.Count(); {
	case s.declared.required.Count() != 0:
		return []machine.Shape{s.declared.required}
	case stated != 0 && (limit == 0 || stated <= limit):
		return []machine.Shape{s.options.Block}
	}
	if shapes := s.offloadShapes(); shapes != nil {
		return shapes
	}
	if !s.program.TakesColumnForLane() || s.declared.most[1] > 1 {
		return s.guessedShapes()
	}
	fitted := s.fittedShapes()
	return slices.DeleteFunc(s.guessedShapes(), func(shape machine.Shape) bool {
		return shape[0] > order.WarpSize && !slices.Contains(fitted, shape)
	})
}

func (s *search) guessedShapes() (shapes []machine.Shape) {
	limit, usesAxis := s.declared.most.Count(), s.program.UsesAxis
	sizes := slices.Concat([]int{limit, 128, 256, 64, 512, 1024}, s.hintedSizes(), []int{32, 96, 192, 16, 8})
	if usesAxis[1] {
		sizes[1], sizes[2] = sizes[2], sizes[1]
	}
	if limit == 0 {
		limit = program.MostThreads
	}
	least := 1
	if s.program.HasMemberMasks {
		least = order.WarpSize
	}
	add := func(shape machine.Shape) {
		if count := shape.Count(); min(least, limit) <= count && count <= limit && !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	addPlane := func(size, width, depth int) {
		switch {
		case size == 0 || size%(width*depth) != 0 || width == 1 && usesAxis[0]:
		case usesAxis[1]:
			add(machine.Shape{width, size / width / depth, depth})
		case size/width <= mostPlanes:
			add(machine.Shape{width, 1, size / width})
		}
	}
	if s.declared.most[1] > 1 {
		add(s.declared.most)
	}
	for _, shape := range s.fittedShapes() {
		add(shape)
	}
	for i, size := range sizes {
		if i == 1 && usesAxis[1] {
			for _, shape := range layouts(sizes[0], 1) {
				add(shape)
			}
		}
		if !usesAxis[1] && !usesAxis[2] {
			add(machine.Shape{size, 1, 1})
			continue
		}
		for _, width := range [...]int{32, 16, 8, size} {
			addPlane(size, width, 1)
		}
	}
	for _, size := range sizes {
		for _, width := range [...]int{64, 4, 128, 2, 32, 16, 8, 1} {
			for depth := 1; depth <= 8 && (usesAxis[2] || usesAxis[1] && depth == 1); depth *= 2 {
				addPlane(size, width, depth)
			}
		}
	}
	for _, shape := range s.stackedShapes(sizes[:3]) {
		add(shape)
	}
	if len(shapes) == 0 {
		add(s.declared.most)
	}
	return shapes
}

// stackedShapes returns the blocks of some sizes that have several planes, if the kernel tells planes apart.
func (s *search) stackedShapes(sizes []int) (shapes []machine.Shape) {
	if !s.program.UsesAxis[2] {
		return nil
	}
	for _, size := range sizes {
		for planes := 2; planes <= mostPlanes; planes *= 2 {
			shapes = append(shapes, layouts(size, planes)...)
		}
	}
	return shapes
}

// fittedShapes returns the blocks of several rows that just fit the kernel's stores.
func (s *search) fittedShapes() (shapes []machine.Shape) {
	for _, fit := range s.program.Fits {
		if depth := max(fit[2], 1); fit[1] != 0 {
			// The rows of a square may be padded.
			square := machine.Shape{min(fit[0], fit[1]), fit[1], depth}
			shapes = append(shapes, square, machine.Shape{fit[0], fit[1], depth})
		}
	}
	return shapes
}

func (s *search) isHinted(shape machine.Shape) bool {
	return slices.Contains(s.fittedShapes(), shape) || slices.Contains(s.hintedSizes(), shape.Count())
}

// offloadShapes returns the blocks of a kernel from GCC, as far as its code tells. A row is a vector of one warp,
// unless barriers count more threads. Then each row has a barrier of its own, and barrier 0 is the block's.
func (s *search) offloadShapes() (shapes []machine.Shape) {
	const mostOwnBarriers = 15
	p, width, height := s.program, order.WarpSize, order.WarpSize
	switch {
	case !strings.Contains(p.Kernel.Text(p.Kernel.Name), "_omp_fn$"):
		return nil
	case len(p.BarrierCounts) > 0:
		width = min(p.BarrierCounts[0], program.MostThreads)
		height = min(program.MostThreads/width, mostOwnBarriers)
	case !p.UsesAxis[1] && p.Effects.Has(instr.SyncsBlock):
		return nil // one long vector
	}
	if !p.UsesAxis[1] {
		height = 1
	}
	for ; height > 0; height-- {
		shapes = append(shapes, machine.Shape{width, height, 1})
	}
	return shapes
}

// hintedSizes returns the numbers of threads that the barriers and the arrays of a kernel suggest.
func (s *search) hintedSizes() (sizes []int) {
	const mostHints = 4
	hint := func(size uint64) {
		isBlock := size != 0 && size%order.WarpSize == 0 && size <= program.MostThreads
		if isBlock && len(sizes) < mostHints && !slices.Contains(sizes, int(size)) {
			sizes = append(sizes, int(size))
		}
	}
	for _, count := range s.program.BarrierCounts {
		hint(uint64(count))
		hint(uint64(count) + order.WarpSize) // and a warp that produces
	}
	for _, fit := range s.program.Fits {
		if fit[1] == 0 {
			hint(uint64(fit[0]))
		}
	}
	for _, v := range s.program.Variables {
		if v.Space == isa.Shared && v.Size%4 == 0 {
			hint(v.Size / 4)
		}
	}
	return sizes
}
