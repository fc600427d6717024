package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const exportAgain = "write the file again with `pulumi stack export --file FILE`"

// Read returns the resources of the export at path, with their secrets decrypted.
// There is at least one, and all are of one stack. Getenv gives the passphrase.
func Read(path string, getenv func(string) string) ([]Resource, error) {
	data, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	resources, err := parse(data, getenv)
	if problem, ok := errors.AsType[*diag.Error](err); ok {
		problem.Source = path
	}
	return resources, err
}

func parse(data []byte, getenv func(string) string) ([]Resource, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		// A later version may have another shape, and that is then the cause to give.
		if f.Version > 4 {
			return nil, f.check()
		}
		return nil, unreadable(data, err)
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	cipher := sync.OnceValues(func() (*passphrase.Cipher, error) { return f.Deployment.Secrets.open(getenv) })
	var locked error
	decrypt := func(text string) (string, error) {
		c, err := cipher()
		locked = err
		if err != nil {
			return "", err
		}
		return c.Decrypt(text)
	}
	resources := make([]Resource, len(f.Deployment.Resources))
	for i, raw := range f.Deployment.Resources {
		r, err := parseResource(raw, decrypt)
		resources[i] = r
		switch {
		case locked != nil:
			return nil, locked
		case err != nil && r.URN == "":
			return nil, &diag.Error{Field: fmt.Sprintf("resources[%d]", i), Cause: err, Next: exportAgain}
		case err != nil:
			return nil, diag.About(r.URN, "", err)
		case r.URN.Stack() != resources[0].URN.Stack() || r.URN.Project() != resources[0].URN.Project():
			return nil, &diag.Error{Resource: r.URN, Cause: errors.New("it is of another stack than the export's first resource"), Next: exportAgain}
		}
	}
	return resources, nil
}

// unreadable quotes nothing from the file, which may hold secrets in clear.
func unreadable(data []byte, err error) error {
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	var cause error
	switch {
	case isSyntax && syntax.Offset >= int64(len(data)):
		cause = fmt.Errorf("the export is truncated: its JSON is unfinished after %d bytes", len(data))
	case isSyntax && strings.Contains(syntax.Error(), "max depth"):
		cause = fmt.Errorf("the export is nested deeper than the limit of %d levels", value.MaxDepth)
	case isSyntax:
		cause = fmt.Errorf("the export is not valid JSON at line %d", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	case isMismatch && mismatch.Field != "":
		cause = fmt.Errorf("it is not a Pulumi export: %s has the wrong type", mismatch.Field)
	default:
		cause = errors.New("it is not a Pulumi export")
	}
	return &diag.Error{Cause: cause, Next: exportAgain}
}

func (f *file) check() error {
	// refreshBeforeUpdate needs no support, since every plan of Purlin's reads the cloud first.
	lacking := slices.DeleteFunc(slices.Clone(f.Features), func(name string) bool { return name == "refreshBeforeUpdate" })
	switch {
	case f.Version != 0 && f.Version != 3 && f.Version != 4:
		return &diag.Error{
			Cause: fmt.Errorf("the export has version %d, and Purlin reads versions 3 and 4", f.Version),
			Next:  "export it with a Pulumi 3 release, or upgrade Purlin",
		}
	case f.Version == 0 || f.Deployment == nil:
		return &diag.Error{Cause: errors.New("it is not a Pulumi export: it lacks a version or a deployment"), Next: exportAgain}
	case len(lacking) > 0:
		return unsupported(lacking...)
	case len(f.Deployment.Pending) > 0:
		var pending strings.Builder
		for _, op := range f.Deployment.Pending {
			fmt.Fprintf(&pending, "\n  %s %s", op.Type, op.Resource.URN.Label())
		}
		return &diag.Error{
			Cause: fmt.Errorf("the export has pending operations, whose outcome is unknown:%s", &pending),
			Next:  "settle them with `pulumi refresh`, and export again",
		}
	case len(f.Deployment.Resources) == 0:
		return &diag.Error{
			Cause: errors.New("the export has no resources, so there is nothing to adopt"),
			Next:  "check which stack was exported, or start with `purlin up`",
		}
	}
	return nil
}

func unsupported(features ...string) error {
	return &diag.Error{
		Cause: fmt.Errorf("the export uses a feature that Purlin does not support: %s", strings.Join(features, ", ")),
		Next:  "stop using it in the program, run `pulumi up`, and export again",
	}
}

func (p *secretsProvider) open(getenv func(string) string) (*passphrase.Cipher, error) {
	const inClear = "export with `pulumi stack export --show-secrets`, and delete that file afterwards"
	if p == nil {
		return nil, &diag.Error{Cause: errors.New("the export has encrypted secrets, and names no secrets provider"), Next: inClear}
	}
	if p.Type != passphraseProvider {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the export's secrets are encrypted by the %q provider, which Purlin cannot open", p.Type),
			Next:  inClear,
		}
	}
	phrase, err := passphrase.FromEnv(getenv)
	if err != nil {
		return nil, err
	}
	cipher, err := passphrase.Open(phrase, p.State.Salt)
	if errors.Is(err, passphrase.ErrWrong) {
		cause := fmt.Errorf("its secrets cannot be decrypted: %w", passphrase.ErrWrong)
		if phrase == "" {
			cause = errors.New("its secrets need a passphrase, and none is set")
		}
		return nil, &diag.Error{
			Cause: cause,
			Next:  "set " + passphrase.Variable + " or " + passphrase.FileVariable + " to the Pulumi stack's passphrase",
		}
	}
	return cipher, err
}

// parseResource returns a resource with its URN, even with an error, once that is known.
func parseResource(raw []byte, decrypt property.Crypt) (r Resource, err error) {
	if len(raw) > value.MaxBytes {
		return r, fmt.Errorf("the resource is over the limit of %d MiB", value.MaxBytes>>20)
	}
	var e entry
	if err := json.Unmarshal(raw, &e); err != nil {
		return r, err
	}
	if _, err := urn.Parse(string(e.URN)); err != nil {
		return r, err
	}
	r.Header = e.Header
	switch {
	case e.Taint:
		return r, unsupported("taint")
	case e.ViewOf != "":
		return r, unsupported("views")
	case len(e.Hooks) > 0:
		return r, unsupported("hooks")
	}
	r.Inputs, err = parseProperties("inputs", e.Inputs, decrypt)
	if err == nil {
		r.Outputs, err = parseProperties("outputs", e.Outputs, decrypt)
	}
	return r, err
}

func parseProperties(field string, raw []byte, decrypt property.Crypt) (properties value.Object, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	tree, err := value.ParseJSON(raw)
	if err == nil && !tree.IsNull() {
		properties, err = property.DecodeJSON(tree, decrypt)
	}
	if err == nil && properties.Value().HasUnknown() {
		err = errors.New("a value is unknown, as in a preview")
	}
	if err != nil {
		return nil, &diag.Error{Field: field, Cause: err, Next: exportAgain}
	}
	return properties, nil
}
