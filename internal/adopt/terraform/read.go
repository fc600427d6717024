package terraform

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// MaxStateBytes limits a state file.
const MaxStateBytes = 256 << 20

const (
	stateVersion = 4
	pullAgain    = "get the state with `terraform state pull > state.json` (or `tofu state pull`), and name that file"
)

// Read reads a state however it was saved. The name is for errors, which never quote the state's values.
func Read(from io.Reader, name string) (*State, error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxStateBytes+1))
	if err != nil {
		return nil, &diag.Error{Source: name, Cause: err, Next: pullAgain}
	}
	state, err := parse(data)
	if err != nil {
		problem := diag.Parts(err)
		problem.Source = name
		return nil, &problem
	}
	return state, nil
}

func refuse(next, format string, args ...any) error {
	return &diag.Error{Cause: fmt.Errorf(format, args...), Next: next}
}

// heading has the keys that tell a state from the files that are taken for one.
type heading struct {
	Version         json.RawMessage `json:"version"`
	Encrypted       present         `json:"encrypted_data"`
	Sops            present         `json:"sops"`
	FormatVersion   present         `json:"format_version"`
	PlannedValues   present         `json:"planned_values"`
	Backend         present         `json:"backend"`
	Lineage         present         `json:"lineage"`
	Resources       present         `json:"resources"`
	Modules         present         `json:"modules"`
	PulumiResources present         `json:"deployment"`
}

// present is true if its key is there, whatever the value.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

func parse(data []byte) (*State, error) {
	if len(data) > MaxStateBytes {
		return nil, refuse("split it with `terraform state mv -state-out`, and adopt each part",
			"the state is over the limit of %d MiB", MaxStateBytes>>20)
	}
	text := bytes.TrimSpace(textfile.Decode(data))
	if err := checkIsJSON(text); err != nil {
		return nil, err
	}
	var head heading
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, damaged(text, err)
	}
	if err := head.check(); err != nil {
		return nil, err
	}
	var file stateFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, damaged(text, err)
	}
	state, err := file.state()
	if err != nil {
		return nil, refuse(pullAgain, "the state is damaged: %w", err)
	}
	return state, nil
}

func checkIsJSON(text []byte) error {
	switch {
	case len(text) == 0:
		return refuse("check that `terraform state pull` prints something in the configuration's folder and workspace", "the state is empty")
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return refuse(pullAgain, "this is a saved plan or another zip archive, not a state")
	case bytes.HasPrefix(text, []byte("\x1f\x8b")):
		return refuse("unpack it with gunzip, or "+pullAgain, "the file is compressed")
	case bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0:
		return refuse("save it as UTF-8", "the file is not text, or is UTF-16 without a byte order mark")
	case text[0] != '{':
		return refuse(pullAgain, "this is not a state, which is a JSON object; if it is an encrypted one, decrypt it first")
	}
	return nil
}

// damaged words an error of the JSON decoder without the text that it stumbled on, which may be part of a secret.
func damaged(text []byte, err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refuse(pullAgain, "this is not a state as Terraform writes it: %s has the wrong type", mismatch.Field)
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return refuse(pullAgain, "the state is damaged: %w", err)
	}
	if strings.Contains(syntax.Error(), "exceeded max depth") {
		return refuse(pullAgain, "the state is nested past the limit of %d levels", value.MaxDepth)
	}
	// A file that is cut short is valid as far as it goes.
	if err := json.NewDecoder(bytes.NewReader(text)).Decode(new(present)); errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse(pullAgain, "the state is truncated: it ends after %d bytes, in the middle of its JSON", len(text))
	}
	line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
	return refuse(pullAgain, "the state is damaged: line %d is not valid JSON", line)
}

func (h heading) check() error {
	switch {
	case bool(h.Encrypted):
		return refuse("in the configuration's folder, where the key is, run `tofu state pull > state.json`, and name that file",
			"the state is encrypted by OpenTofu")
	case bool(h.Sops):
		return refuse("decrypt it with `sops --decrypt`", "the state is encrypted by SOPS")
	case bool(h.PlannedValues):
		return refuse(pullAgain, "this is a plan as `show -json` prints it, not a state")
	case bool(h.FormatVersion):
		return refuse(pullAgain, "this is what `show -json` prints, which lacks the private data of providers")
	case bool(h.Backend):
		return refuse(pullAgain, "this file only says which backend holds the state")
	case bool(h.PulumiResources):
		return refuse("use `purlin adopt pulumi`", "this is the export of a Pulumi stack")
	case h.Version == nil:
		return refuse(pullAgain, "this is not a state: it has no version")
	}
	return h.checkVersion()
}

func (h heading) checkVersion() error {
	version, err := strconv.Atoi(string(h.Version))
	isState := h.Lineage || h.Resources || h.Modules
	switch {
	case err == nil && version > stateVersion:
		return refuse("upgrade Purlin", "the state has version %d, which is newer than the version %d that Purlin reads", version, stateVersion)
	case err != nil, !bool(isState):
		return refuse(pullAgain, "this is not a state: it has neither a lineage nor resources")
	case version < stateVersion:
		return refuse("run `terraform apply -refresh-only` with a current Terraform or OpenTofu, which upgrades it, and pull it again",
			"the state has version %d, from Terraform 0.11 or older, and Purlin reads version %d", version, stateVersion)
	}
	return nil
}
