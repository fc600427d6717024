// Package pinfile reads and writes the JSON files in which a project pins what it downloads. They are committed, so they
// meet editors, merges and other releases. What is pinned is the caller's business.
package pinfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

const maxBytes = 1 << 20

// Content is a pointer to what a file holds, which includes the key format.
type Content interface {
	// Check finds what is wrong with content that was just read.
	Check() error
}

// Read fills content from a file of the given format. It leaves content alone if there is no file.
func Read(path string, format int, content Content) error {
	text, err := textfile.Read(path, maxBytes)
	return parse(filepath.Base(path), text, err, format, content)
}

// ReadFS is Read for a project that is embedded in a program.
func ReadFS(files fs.FS, name string, format int, content Content) error {
	text, err := fs.ReadFile(files, name)
	return parse(name, textfile.Decode(text), err, format, content)
}

// parse takes what reading the file gave.
func parse(name string, text []byte, err error, format int, content Content) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var stated struct{ Format int }
	if err == nil {
		err = json.Unmarshal(text, &stated)
	}
	problem := &diag.Error{Source: name, Next: "correct the file, or restore it from version control"}
	switch {
	case bytes.Contains(text, []byte("\n=======")):
		problem.Cause = errors.New("it holds the marks of a merge conflict")
	case err != nil:
		problem.Cause = err
	case stated.Format > format:
		problem.Cause = fmt.Errorf("it has format %d, and this release knows formats up to %d", stated.Format, format)
		problem.Next = "upgrade Purlin"
	case stated.Format != format:
		problem.Cause = errors.New("it states no format")
	default:
		problem.Cause = decode(text, content)
	}
	if problem.Cause == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](problem.Cause); ok {
		problem.Source += fmt.Sprintf(":%d", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	}
	return problem
}

func decode(text []byte, content Content) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // a mistyped key would otherwise drop its pins without a word
	if err := decoder.Decode(content); err != nil {
		return err
	}
	return content.Check()
}

// Write replaces the file, with one value a line so that it merges well.
func Write(path string, content Content) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // version ranges hold < and >
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(content); err != nil {
		return err
	}
	return textfile.Write(path, text.Bytes(), 0o644)
}
