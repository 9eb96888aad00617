package hazards

import "nvptx-as/internal/analysis/hazards/machine"

// madeUp returns the inputs of the runs, the most telling first. Large arguments make loops turn, small ones
// let a run reach the end, powers of two keep to most preconditions, and odd ones leave ragged ends.
func madeUp() []machine.Inputs {
	with := func(contents machine.Contents, integers ...uint64) machine.Inputs {
		return machine.Inputs{Integers: integers, Contents: contents}
	}
	inner := func(inputs machine.Inputs) machine.Inputs {
		inputs.IsInner = true
		return inputs
	}
	const zeros, scattered, ascending = machine.Zeros, machine.Scattered, machine.Ascending
	return []machine.Inputs{
		with(scattered, 1024), with(zeros, 5), inner(with(ascending, 4096)), with(ascending, 64), with(scattered, 2),
		with(zeros, 4096), short(), with(ascending, 1024, 3), with(scattered, 3, 1024),
		with(ascending, 280), with(scattered, 4096, 4), with(ascending, 4, 4096), with(scattered, 8192, 6, 256),
		with(scattered, 256, 8192, 6), with(scattered, 6, 256, 8192), with(scattered, 1024, 1024, 3, 3),
	}
}

// short returns inputs with which most kernels do some of all their work, and end.
func short() machine.Inputs { return withSmallData(20) }

func withSmallData(integers ...uint64) machine.Inputs {
	return machine.Inputs{Integers: integers, Contents: machine.Scattered}
}

// suiting returns further inputs for a kernel that has shown a fault. Many kernels need arguments that equal
// an extent of their block, that are at most a warp or half of one, or one of a tile and one of a few.
func suiting(block machine.Shape) (inputs []machine.Inputs) {
	const least = 8
	for _, integer := range [...]int{16, 32, block[0], block[1], block.Count(), least} {
		if integer >= least {
			inputs = append(inputs, withSmallData(uint64(integer)))
		}
	}
	return append(inputs, withSmallData(64, 2), withSmallData(2, 64))
}

// aligning returns further inputs for a kernel that has shown a misaligned access. They tell whether
// that needs arguments that are equal, that are even, or that are no multiples of a vector.
func aligning() []machine.Inputs {
	return []machine.Inputs{
		withSmallData(16), withSmallData(37), withSmallData(4096, 2048, 1024), withSmallData(1024, 2048, 4096),
	}
}
