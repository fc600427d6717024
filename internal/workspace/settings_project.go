package workspace

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/value"
)

// ProjectSettings are those in purlin.yaml, which lie under each stack's own.
type ProjectSettings struct{ stack *Settings }

// OfProject returns the settings that the stack shares with the project's others.
func (s *Settings) OfProject() ProjectSettings { return ProjectSettings{s} }

func (p ProjectSettings) path() string { return filepath.Join(p.stack.project.Dir, project.FileName) }

// Read returns them all, whatever the stack makes of them.
func (p ProjectSettings) Read() (value.Object, error) {
	if p.stack.embedded != nil || p.stack.project.PulumiOnly {
		return value.Object{}, nil
	}
	file, err := config.LoadProject(p.path())
	if err != nil {
		return nil, err
	}
	for _, key := range file.Values.Keys() {
		if err := config.CheckForProject(file.Path, key, file.Values[key]); err != nil {
			return nil, err
		}
	}
	return file.Values, nil
}

// Inherited returns those for which the stack has no value of its own.
func (p ProjectSettings) Inherited() (value.Object, error) {
	shared, err := p.Read()
	if err != nil || len(shared) == 0 {
		return nil, err
	}
	own, err := p.stack.readOwn(revealNone)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(shared, func(key string, _ value.Value) bool { return p.overriding(own, key) != "" })
	return shared, nil
}

// overriding returns the stack's key that outranks one of the project's, or "". A provider's setting has several spellings.
func (p ProjectSettings) overriding(own value.Object, key string) string {
	if !own[key].IsNull() {
		return key
	}
	entry, name := p.stack.packages.Registry.Owner(key)
	if entry == nil {
		return ""
	}
	for _, prefix := range entry.Settings.Prefixes {
		if !own[prefix+name].IsNull() {
			return prefix + name
		}
	}
	if prefix := entry.Settings.PulumiPrefix; prefix != "" && p.stack.foreign != nil && !own[prefix+name].IsNull() {
		return prefix + name
	}
	return ""
}

// isLabels reports whether a key holds default labels, the one setting whose layers are merged.
func (p ProjectSettings) isLabels(key string) bool {
	entry, name := p.stack.packages.Registry.Owner(key)
	return entry != nil && name == labels.Setting
}

// under returns a stack's own settings with the project's beneath them.
func (p ProjectSettings) under(own value.Object) (value.Object, error) {
	shared, err := p.Read()
	if err != nil {
		return nil, err
	}
	all := own.Clone()
	for key, setting := range shared {
		switch winner := p.overriding(own, key); {
		case winner == "":
			all[key] = setting
		case p.isLabels(key):
			all[winner] = labels.Merged(setting, own[winner])
		}
	}
	return all, nil
}

// SetAt stores a setting, or a place inside one. Null removes it.
func (p ProjectSettings) SetAt(path value.Path, leaf value.Value) error {
	key := path.Top()
	if err := p.checkNew(path, leaf); err != nil {
		return err
	}
	return p.stack.files.locked(func() error {
		file, err := config.LoadProject(p.path())
		if err != nil {
			return err
		}
		if leaf.IsNull() && file.Values[key].IsNull() {
			return &diag.Error{Cause: fmt.Errorf("%s has no setting %q", file.Path, key), Next: "`purlin config list --project` shows them"}
		}
		if len(path) == 1 {
			file.Set(key, leaf)
		} else if err := file.SetAt(path, asText(leaf)); err != nil {
			return err
		}
		return file.Save()
	})
}

func (p ProjectSettings) checkNew(path value.Path, leaf value.Value) error {
	switch {
	case p.stack.project.PulumiOnly:
		return &diag.Error{Cause: errors.New("a Pulumi project has no " + project.FileName), Next: "write it under config in Pulumi.yaml"}
	case p.stack.files.sandboxDir != "":
		return &diag.Error{Cause: errors.New("the project's settings hold for real stacks too"), Next: "leave out --sandbox or --project"}
	case leaf.IsNull():
		return nil
	}
	if err := config.CheckForProject(p.path(), path.Top(), leaf); err != nil {
		return err
	}
	shared, err := p.Read()
	if err != nil {
		return err
	}
	return p.stack.keyChecker(shared.With(path, leaf)).check(path.Top())
}

// noSetting is the error for removing a setting that a stack's file lacks.
func (p ProjectSettings) noSetting(file, key string) error {
	next := "`purlin config list` shows the settings"
	if shared, _ := p.Read(); !shared[key].IsNull() {
		next = "it is in " + project.FileName + "; add --project to remove it for every stack"
	}
	return &diag.Error{Cause: fmt.Errorf("%s has no setting %q", file, key), Next: next}
}

// asText returns a leaf as Purlin's own files hold it.
func asText(leaf value.Value) value.Value {
	if leaf.Kind() == value.KindBool || leaf.Kind() == value.KindNumber {
		return value.String(string(leaf.JSON()))
	}
	return leaf
}
