package verify

import "nvptx-as/ptx/isa/instr"

func (c *checker) checkMemory(_ *instr.Reading) {}
