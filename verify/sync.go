package verify

import "nvptx-as/ptx/isa/instr"

func (c *checker) checkSync(_ *instr.Reading) {}
