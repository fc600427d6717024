package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// Problem returns the error for a line of a file. The path is empty if the caller names the file.
func Problem(path string, line int, field, cause, next string) error {
	source := path + ":"
	if path == "" {
		source = "line "
	}
	return &diag.Error{Source: source + strconv.Itoa(line), Field: field, Cause: errors.New(cause), Next: next}
}

// TooDeep returns the error for YAML that passes the limit on nesting at a line.
func TooDeep(path string, line int) error {
	return Problem(path, line, "", fmt.Sprintf("this is nested deeper than the limit of %d levels, or contains itself", value.MaxDepth),
		"flatten it")
}

// JSONError returns an error of encoding/json, with Purlin's limit on nesting in place of its own.
func JSONError(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && strings.Contains(syntax.Error(), "max depth") {
		return fmt.Errorf("it is nested deeper than the limit of %d levels", value.MaxDepth)
	}
	return err
}

// CheckCharacters finds what the YAML library would refuse without giving a line. JSON
// allows some control characters that YAML does not.
func CheckCharacters(path string, text []byte, isJSON bool) error {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		isInvalid := r == utf8.RuneError && size == 1
		if isInvalid || (!isJSON && isRefusedInYAML(r)) {
			return Problem(path, lineAt(text, at), "", "this is not UTF-8 text, or has a control character", "save the file as UTF-8")
		}
		at += size
	}
	return nil
}

func isRefusedInYAML(r rune) bool {
	if unicode.IsControl(r) {
		return !strings.ContainsRune("\t\r\n\u0085", r)
	}
	return r == 0xfffe || r == 0xffff
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// SyntaxError rewords the error of the library's parser. It quotes nothing from the text.
func SyntaxError(path string, text []byte, err error) error {
	line, message := splitLine(err)
	if rest, ok := strings.CutPrefix(message, "unknown anchor '"); ok {
		anchor, _, _ := strings.Cut(rest, "'")
		line = lineAt(text, max(bytes.Index(text, []byte("*"+anchor)), 0))
		return Problem(path, line, "", "this alias has no anchor", "define the anchor above it, or put a value that starts with * in quotes")
	}
	tab := tabbedLine(text, line)
	// For a tab that follows a value, the library gives the value's line.
	afterValue := tab > 0 && strings.Contains(message, "tab character")
	atStart := tab == line && strings.Contains(message, "any token")
	if afterValue || atStart {
		return Problem(path, tab, "", "this line is indented with a tab, which YAML does not allow", "indent it with spaces")
	}
	switch pasted := bytes.Index(text, []byte(":"+noBreakSpace)); {
	case strings.Contains(message, "max depth"):
		return TooDeep(path, line)
	case pasted >= 0 && lineAt(text, pasted) >= line-1 && lineAt(text, pasted) <= line:
		return pastedSpace(path, lineAt(text, pasted))
	case strings.Contains(message, "any token"):
		return Problem(path, line, "", "this is not valid YAML: a value starts with a reserved character, such as @, % or `",
			"put the value in quotes")
	case strings.Contains(message, "mapping values are not allowed"):
		return Problem(path, line, "", "this is not valid YAML: a colon stands where no key can",
			"indent the line like its neighbours, put a space after the colon of the key above, or put a value that holds a colon in quotes")
	}
	return Problem(path, line, "", "this is not valid YAML: "+message, "check the indentation, quotes and brackets here and below")
}

// noBreakSpace comes with text that is pasted from a web page. It looks like a space.
const noBreakSpace = "\u00a0"

func pastedSpace(path string, line int) error {
	return Problem(path, line, "", "this line has a no-break space (U+00A0) where YAML needs a plain one", "type its spaces again")
}

func splitLine(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		var number string
		number, message, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
	}
	return max(line, 1), message
}

// tabbedLine returns the first line, from the given one on, with a tab in its indentation, or 0.
func tabbedLine(text []byte, from int) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number >= from && bytes.HasPrefix(bytes.TrimLeft(line, " -"), []byte("\t")) {
			return number
		}
	}
	return 0
}
