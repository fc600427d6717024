package manifest

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// eachDocument visits the root of each document, holding one at a time.
func (p *parser) eachDocument(text []byte, visit func(*yaml.Node) error) error {
	isJSON := isJSONStream(text)
	if err := textfile.CheckCharacters(p.name, text, isJSON); err != nil {
		return err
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
			return textfile.SyntaxError(p.name, text, err)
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
