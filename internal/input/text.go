package input

import (
	"errors"
	"strconv"
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/base/ascii"
	"nvptx-as/internal/input/extent"
	"nvptx-as/ptx/lexer"
)

// text yields the modules of a file that is in no binary format, if it is PTX.
func (w *walker) text(f *file) error {
	isPTX, err := f.isPTX()
	if err != nil || !isPTX {
		return err
	}
	last, err := f.data.From(max(0, f.data.Size()-1)).Text()
	if err != nil {
		return err
	}
	if last == "\x00" {
		return w.terminated(f)
	}
	w.emit(f.module(f.Place, f.data))
	return nil
}

// isPTX is true also for text that is probably faulty PTX, so that its faults are reported.
func (f *file) isPTX() (bool, error) {
	if f.extension == ".ptx" {
		return true, nil
	}
	head, err := f.data.First(headSize).Text()
	if err != nil || startsAsPTX(strings.TrimLeft(head, "\x00")) || hasTarget(head) {
		return err == nil, err
	}
	const longestComment = 1 << 20
	head, err = f.data.First(longestComment).Text()
	text, first := firstToken(head)
	isAllComment := first.Kind == lexer.EOF || text[first.Start] == '/' && int(first.End) == len(text)
	isUndecided := isAllComment && int64(len(head)) < f.data.Size()
	return isUndecided || startsAsPTX(head) || f.origin != browsed && mightBePTX(head), err
}

// terminated reads text that ends in a NUL, as each module does in the output of the nvptx linker and of NVRTC.
func (w *walker) terminated(f *file) error {
	text, err := f.data.Text()
	if err != nil {
		return err
	}
	if !startsAsPTX(strings.TrimLeft(text, "\x00")) { // such as UTF-16, which the parser explains
		w.emit(f.module(f.Place, extent.OfText(text)))
		return nil
	}
	if only := strings.TrimRight(text, "\x00"); !strings.Contains(only, "\x00") {
		w.emit(f.module(f.Place, extent.OfText(only)))
		return nil
	}
	w.held += int64(len(text))
	number := 0
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == 0 }) {
		number++
		place := f.part(strconv.Itoa(number))
		if f.origin != archived {
			place.Program.Name = f.Name
		}
		w.emit(f.module(place, extent.OfText(part)))
	}
	return nil
}

func (f *file) module(place Place, data extent.Extent) *Module {
	content := contentIn(data)
	content.mayBeCut = true
	isRaw := f.extension == ".s" && f.origin != archived
	return &Module{Place: place, Content: content, IsRaw: isRaw, InArchive: f.origin == archived}
}

// checkWhole notices what a failed compiler or an interrupted copy leaves behind.
func checkWhole(text string) error {
	if isBlank(text) {
		return errors.New(NoPTX.String())
	}
	if _, rest, hasNUL := strings.Cut(text, "\x00"); hasNUL && startsAsPTX(text) && startsAsPTX(rest) {
		return errors.New("it is cut short: the last of its modules does not end, at byte " + strconv.Itoa(len(text)))
	}
	return nil
}

// firstToken returns the text as the parser will get it, and its first token.
func firstToken(saved string) (string, lexer.Token) {
	text := diag.NewSource("", saved).Text
	return text, lexer.Next(text, 0)
}

func isBlank(text string) bool {
	_, first := firstToken(text)
	return first.Kind == lexer.EOF
}

// startsAsPTX looks for ".version 6.0". The .version of a host assembler takes a string.
func startsAsPTX(saved string) bool {
	text, first := firstToken(saved)
	return text[first.Start:first.End] == ".version" && lexer.Next(text, first.End).Kind == lexer.Float
}

// hasTarget recognises text that is PTX with a fault at its start.
func hasTarget(head string) bool {
	_, rest, found := strings.Cut(head, ".target")
	return found && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "sm_") && !strings.Contains(head, "\x00")
}

// mightBePTX is false for host assembly and binary files.
func mightBePTX(head string) bool {
	// Without its NULs, UTF-16 is recognised too, and gets a message that names the cause.
	head = strings.ReplaceAll(head, "\x00", "")
	isControl := func(r rune) bool { return r < ' ' && !ascii.IsBlank(byte(r)) }
	if strings.ContainsFunc(head[:min(len(head), 256)], isControl) {
		return false
	}
	for _, directive := range []string{".version ", ".version\t", ".address_size", ".entry ", ".func ", ".visible "} {
		if strings.Contains(head, directive) {
			return true
		}
	}
	return false
}
