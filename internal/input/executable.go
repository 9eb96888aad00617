package input

import (
	"strings"

	"nvptx-as/ptx/lexer"
)

// embedded returns the offload modules in a host executable, shared library or object.
//
// GCC's mkoffload stores each as a C string and registers them with libgomp. They
// are found by their text, which works for stripped programs and every host.
func embedded(image string) (modules []string) {
	if !strings.Contains(image, "GOMP_offload_register") {
		return nil
	}
	for {
		at := strings.Index(image, ".version")
		if at < 0 {
			return modules
		}
		length := strings.IndexByte(image[at:], 0)
		if length < 0 {
			return modules
		}
		if text := image[at : at+length]; hasHeader(text) {
			modules = append(modules, image[leadingComments(image[:at]):at+length])
		}
		image = image[at+length:]
	}
}

func hasHeader(text string) bool {
	number := lexer.Next(text, uint32(len(".version")))
	next := lexer.Next(text, number.End)
	return number.Kind == lexer.Float && text[next.Start:next.End] == ".target"
}

// leadingComments returns where the comment lines start that data ends in.
// What lies before a string is other data, and need not end in a NUL.
func leadingComments(data string) int {
	offset := strings.LastIndexByte(data, 0) + 1
	text := data[offset:]
	for strings.HasSuffix(text, "\n") {
		lineStart := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
		comment := strings.Index(text[lineStart:], "//")
		if comment < 0 {
			break
		}
		text = text[:lineStart+comment]
	}
	return offset + len(text)
}
