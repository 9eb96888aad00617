package verify

import "nvptx-as/ptx/isa/instr"

func (c *checker) checkMatrix(_ *instr.Reading) {}
