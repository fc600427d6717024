package diag

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/purlin-iac/purlin/internal/urn"
)

const logs, other urn.URN = "urn:pulumi:s::p::g:storage/v1:Bucket::logs", "urn:pulumi:s::p::g:storage/v1:Bucket::other"

func TestWording(t *testing.T) {
	for want, err := range map[string]error{
		"EOF":           &Error{Cause: io.EOF},
		"a.yaml:3: EOF": &Error{Source: "a.yaml:3", Cause: io.EOF},
		"storage/v1:Bucket \"logs\" (m.go:1): name: EOF\nnext: retry": About(logs, "m.go:1",
			&Error{Field: "name", Cause: io.EOF, Next: "retry"}),
		"storage/v1:Bucket \"logs\" (m.go:1): EOF\nstorage/v1:Bucket \"other\": EOF": About(logs, "m.go:1",
			errors.Join(io.EOF, &Error{Resource: other, Cause: io.EOF})),
		`storage/v1:Bucket "logs": reading: name: EOF`: About(logs, "",
			fmt.Errorf("reading: %w", &Error{Field: "name", Cause: io.EOF})),
		`storage/v1:Bucket "logs": first EOF, then EOF`: About(logs, "",
			fmt.Errorf("first %w, then %w", io.EOF, io.EOF)),
	} {
		if err.Error() != want || !errors.Is(err, io.EOF) {
			t.Errorf("got %q, want %q around its cause", err, want)
		}
	}
	shared := &Error{Cause: io.EOF}
	if About(logs, "", shared) == nil || shared.Resource != "" || About(logs, "", nil) != nil {
		t.Error("About must keep nil, and leave its argument alone")
	}
}

func TestSplitFlattens(t *testing.T) {
	if got := Split(errors.Join(io.EOF, errors.Join(nil, io.ErrClosedPipe, io.EOF))); len(got) != 3 || !errors.Is(got[1], io.ErrClosedPipe) {
		t.Errorf("got %q", got)
	}
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"locaton": "location", "LABELS": "labels", "label": "labels", "ip": "id", "xy": "",
		"machineType": ""} {
		if got := Nearest(word, []string{"location", "labels", "id"}); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
