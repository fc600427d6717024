package helm

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/lazy"
	"github.com/purlin-iac/purlin/internal/pinfile"
)

const (
	pinFile   = "purlin.charts.json"
	pinFormat = 1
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

var validDigest = lazy.Regexp(`^sha256:[0-9a-f]{64}$`)

func readPins(project string) (pins, error) {
	read := pins{Format: pinFormat}
	err := pinfile.Read(filepath.Join(project, pinFile), pinFormat, &read)
	return read, err
}

func (p pins) Check() error {
	for _, pinned := range p.Charts {
		if !validDigest().MatchString(pinned.Digest) {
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
				Cause: fmt.Errorf("%s has changed since it was pinned: its digest is %s, but %s has %s",
					strings.TrimSpace(got.Chart+" "+pinned.Version), got.Digest, pinFile, pinned.Digest),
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
	return pinfile.Write(filepath.Join(project, pinFile), p)
}
