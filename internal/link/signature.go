package link

import (
	"strconv"
	"strings"

	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/isa"
	"nvptx-as/verify"
)

// A signature is how a function is called.
type signature struct {
	// key holds what the linker compares: the size of each value, and whether it is an array or a float.
	key  string
	text string // for messages
}

func signatureOf(file *ast.File, fn *ast.Func) signature {
	resultKey, results := describeList(file, fn.Results)
	paramKey, params := describeList(file, fn.Params)
	s := signature{resultKey + "/" + paramKey, "(" + params + ")"}
	if results != "" {
		s.text += " returning " + results
	}
	return s
}

func describeList(file *ast.File, list ast.Range) (key, text string) {
	var keys, texts strings.Builder
	for id := list.First; id < list.Limit; id++ {
		v := &file.Vars[id]
		switch {
		case v.IsArray():
			keys.WriteByte('a')
		case v.Type.Class() == isa.Float:
			keys.WriteByte('f')
		default:
			keys.WriteByte('i')
		}
		keys.WriteString(strconv.FormatUint(file.SizeOf(v), 10))
		if id > list.First {
			texts.WriteString(", ")
		}
		texts.WriteString(verify.DescribeType(file, v))
	}
	return keys.String(), texts.String()
}
