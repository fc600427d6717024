package helm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

const (
	pinFile     = "purlin.charts.json"
	pinFormat   = 1
	maxPinBytes = 1 << 20
)

// pins are the content of a project's pinFile.
type pins struct {
	Format int   `json:"format"`
	Charts []pin `json:"charts"`
}

// pin says which archive a chart and a requested version stand for.
type pin struct {
	Chart     string `json:"chart"`
	Requested string `json:"requested"`
	Version   string `json:"version"`
	Digest    string `json:"digest"`
}

var validDigest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

func readPins(project string) (pins, error) {
	text, err := textfile.Read(filepath.Join(project, pinFile), maxPinBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return pins{Format: pinFormat}, nil
	}
	var read pins
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	if read.Format > pinFormat {
		return pins{}, &diag.Error{Source: pinFile, Next: "upgrade Purlin",
			Cause: fmt.Errorf("it has format %d, and this release knows formats up to %d", read.Format, pinFormat)}
	}
	if bytes.Contains(text, []byte("\n=======")) {
		err = errors.New("it holds the marks of a merge conflict")
	}
	if err == nil {
		err = read.check()
	}
	if err != nil {
		return pins{}, &diag.Error{Source: pinFile, Cause: err, Next: "correct the file, or restore it from version control"}
	}
	return read, nil
}

func (p pins) check() error {
	if p.Format != pinFormat {
		return errors.New("it states no format")
	}
	for _, pinned := range p.Charts {
		if !validDigest.MatchString(pinned.Digest) {
			return fmt.Errorf("the digest of %s is not sha256: and 64 hexadecimal digits", pinned.Chart)
		}
	}
	return nil
}

func (p pins) find(source Source) (pin, bool) {
	for _, pinned := range p.Charts {
		if pinned.Chart == source.String() && pinned.Requested == source.Version {
			return pinned, true
		}
	}
	return pin{}, false
}

// admit refuses a download that differs from what is pinned for its request, or for its version under another request.
func (p pins) admit(got pin) error {
	for _, pinned := range p.Charts {
		same := pinned.Requested == got.Requested || pinned.Version == got.Version
		if pinned.Chart == got.Chart && same && pinned.Digest != got.Digest {
			return &diag.Error{
				Cause: fmt.Errorf("%s %s has changed since it was pinned: its digest is %s, but %s has %s",
					got.Chart, pinned.Version, got.Digest, pinFile, pinned.Digest),
				Next: "find out why it was published again; to accept it, remove its entry from " + pinFile,
			}
		}
	}
	return nil
}

func (p pins) write(project string) error {
	slices.SortFunc(p.Charts, func(a, b pin) int {
		return cmp.Or(cmp.Compare(a.Chart, b.Chart), cmp.Compare(a.Requested, b.Requested))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // ranges hold < and >
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(p); err != nil {
		return err
	}
	return textfile.Write(filepath.Join(project, pinFile), text.Bytes(), 0o644)
}
