package verify

import "nvptx-as/ptx/isa/instr"

func (c *checker) checkTexture(_ *instr.Reading) {}
