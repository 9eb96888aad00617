package isa

import (
	"slices"
	"strconv"
	"strings"
)

// Special describes a predefined, read-only register such as %tid.
type Special struct {
	Name  string
	Type  Type
	Lanes uint8 // 4 for the registers with .x, .y and .z
	// Narrowest is the least number of bits that mov may read. Registers that
	// early versions defined narrower can still be read that way.
	Narrowest uint8
	// A register with Count above zero is a numbered series: Name0, Name1 and so on.
	Count   uint8
	Version Version
	SM      uint16
}

var specials = [...]Special{
	{"%tid", U32, 4, 16, 0, 10, 0},
	{"%ntid", U32, 4, 16, 0, 10, 0},
	{"%ctaid", U32, 4, 16, 0, 10, 0},
	{"%nctaid", U32, 4, 16, 0, 10, 0},
	{"%laneid", U32, 0, 32, 0, 13, 0},
	{"%warpid", U32, 0, 32, 0, 13, 0},
	{"%nwarpid", U32, 0, 32, 0, 20, 20},
	{"%smid", U32, 0, 32, 0, 13, 0},
	{"%nsmid", U32, 0, 32, 0, 20, 20},
	{"%gridid", U64, 0, 16, 0, 10, 0},
	{"%lanemask_eq", U32, 0, 32, 0, 20, 20},
	{"%lanemask_le", U32, 0, 32, 0, 20, 20},
	{"%lanemask_lt", U32, 0, 32, 0, 20, 20},
	{"%lanemask_ge", U32, 0, 32, 0, 20, 20},
	{"%lanemask_gt", U32, 0, 32, 0, 20, 20},
	{"%clock", U32, 0, 32, 0, 10, 0},
	{"%clock_hi", U32, 0, 32, 0, 50, 20},
	{"%clock64", U64, 0, 64, 0, 20, 20},
	{"%pm", U32, 0, 32, 4, 13, 0},
	{"%pm", U32, 0, 32, 8, 30, 20},
	{"%pm0_64", U64, 0, 64, 0, 40, 50},
	{"%pm1_64", U64, 0, 64, 0, 40, 50},
	{"%pm2_64", U64, 0, 64, 0, 40, 50},
	{"%pm3_64", U64, 0, 64, 0, 40, 50},
	{"%pm4_64", U64, 0, 64, 0, 40, 50},
	{"%pm5_64", U64, 0, 64, 0, 40, 50},
	{"%pm6_64", U64, 0, 64, 0, 40, 50},
	{"%pm7_64", U64, 0, 64, 0, 40, 50},
	{"%envreg", B32, 0, 32, 32, 21, 0},
	{"%globaltimer", U64, 0, 64, 0, 31, 30},
	{"%globaltimer_lo", U32, 0, 32, 0, 31, 30},
	{"%globaltimer_hi", U32, 0, 32, 0, 31, 30},
	{"%total_smem_size", U32, 0, 32, 0, 41, 20},
	{"%dynamic_smem_size", U32, 0, 32, 0, 41, 20},
	{"%aggr_smem_size", U32, 0, 32, 0, 81, 90},
	{"%reserved_smem_offset_begin", B32, 0, 32, 0, 76, 80},
	{"%reserved_smem_offset_end", B32, 0, 32, 0, 76, 80},
	{"%reserved_smem_offset_cap", B32, 0, 32, 0, 76, 80},
	{"%reserved_smem_offset_", B32, 0, 32, 2, 76, 80},
	{"%current_graph_exec", U64, 0, 64, 0, 80, 50},
	{"%is_explicit_cluster", Pred, 0, 1, 0, 78, 90},
	{"%clusterid", U32, 4, 32, 0, 78, 90},
	{"%nclusterid", U32, 4, 32, 0, 78, 90},
	{"%cluster_ctaid", U32, 4, 32, 0, 78, 90},
	{"%cluster_nctaid", U32, 4, 32, 0, 78, 90},
	{"%cluster_ctarank", U32, 0, 32, 0, 78, 90},
	{"%cluster_nctarank", U32, 0, 32, 0, 78, 90},
}

// Specials returns every special register.
func Specials() []Special { return slices.Clone(specials[:]) }

// LookupSpecial returns the special register with this name, or nil. The result must not be changed.
func LookupSpecial(name string) *Special {
	for i := range specials {
		s := &specials[i]
		if s.Count == 0 {
			if s.Name == name {
				return s
			}
		} else if digits, found := strings.CutPrefix(name, s.Name); found {
			if n, _ := strconv.Atoi(digits); n >= 0 && n < int(s.Count) && strconv.Itoa(n) == digits {
				return s
			}
		}
	}
	return nil
}
