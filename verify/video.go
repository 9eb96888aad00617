package verify

import "nvptx-as/ptx/isa/instr"

func (c *checker) checkVideo(_ *instr.Reading) {}
