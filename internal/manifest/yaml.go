package manifest

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// eachDocument visits the root of each document, holding one at a time.
func (p *parser) eachDocument(text []byte, visit func(*yaml.Node) error) error {
	isJSON := isJSONStream(text)
	if at := firstIllegal(text, isJSON); at >= 0 {
		return p.fail(lineAt(text, at), "this is not UTF-8 text, or has a control character", "save the file as UTF-8")
	}
	if isJSON {
		return eachJSON(text, visit)
	}
	text = withoutInnerMarks(text)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return p.syntaxError(text, err)
		}
		if err := visit(document.Content[0]); err != nil {
			return err
		}
	}
}

// withoutInnerMarks drops the byte order marks that joining files leaves at the start of lines.
func withoutInnerMarks(text []byte) []byte {
	if mark := []byte("\n\ufeff"); bytes.Contains(text, mark) {
		return bytes.ReplaceAll(text, mark, []byte("\n"))
	}
	return text
}

// firstIllegal finds what the YAML library would refuse without giving a line.
func firstIllegal(text []byte, isJSON bool) int {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		control := unicode.IsControl(r) && !strings.ContainsRune("\t\r\n\u0085", r) || r == 0xfffe || r == 0xffff
		if r == utf8.RuneError && size == 1 || control && !isJSON {
			return at
		}
		at += size
	}
	return -1
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// syntaxError rewords the library's error. Only the one for an alias quotes the text.
func (p *parser) syntaxError(text []byte, err error) error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		var number string
		number, message, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
	}
	if rest, ok := strings.CutPrefix(message, "unknown anchor '"); ok {
		anchor, _, _ := strings.Cut(rest, "'")
		line = lineAt(text, max(bytes.Index(text, []byte("*"+anchor)), 0))
		return p.fail(line, "this alias has no anchor", "define the anchor above it, or put a value that starts with * in quotes")
	}
	if strings.Contains(message, "max depth") {
		return p.fail(line, "this is nested deeper than the limit of 200 levels", "flatten it")
	}
	return p.fail(line, "this is not valid YAML or JSON: "+message, "correct it, here or just below")
}
