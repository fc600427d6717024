package adopt

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Code is what generated code needs of its project: types, and settings for its secrets.
type Code struct {
	// Settings are the keys under which StoreSecrets has stored a secret.
	Settings []string

	w         *workspace.Workspace
	factsOnly bool
}

// NewCode prepares to write code into a project. FactsOnly is as for gen.Add.
func NewCode(w *workspace.Workspace, factsOnly bool) *Code { return &Code{w: w, factsOnly: factsOnly} }

// Types says where and how the types that the project lacks are added.
func (c *Code) Types() gen.AddRequest {
	return gen.AddRequest{
		Packages: c.w.Packages.Registry, Dir: c.w.Project.Dir, Module: c.w.Project.Module, FactsOnly: c.factsOnly, Notice: c.w.Packages.Notice,
	}
}

// TakenKeys returns the stack's settings, which a secret must not overwrite. It opens none of them.
func (c *Code) TakenKeys() ([]string, error) {
	settings, err := c.w.Settings.Read(func(string) bool { return false })
	return settings.Keys(), err
}

// StoreSecrets stores, encrypted, the settings that the code reads.
func (c *Code) StoreSecrets(ctx context.Context, secrets value.Object) error {
	if err := c.w.Settings.SetSecrets(ctx, secrets); err != nil {
		return err
	}
	c.Settings = append(c.Settings, secrets.Keys()...)
	return nil
}

// RemoveSecrets undoes StoreSecrets.
func (c *Code) RemoveSecrets(ctx context.Context) error {
	var problems []error
	for _, key := range c.Settings {
		problems = append(problems, c.w.Settings.Set(ctx, key, value.Value{}))
	}
	c.Settings = nil
	return errors.Join(problems...)
}
