package workspace

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/value"
)

// SetAt is Set for a place inside a list or an object. The path starts with the setting's key.
func (s *Settings) SetAt(ctx context.Context, path value.Path, leaf value.Value) error {
	key := path.Top()
	if len(path) == 1 {
		return s.Set(ctx, key, leaf)
	}
	present, err := s.Read(revealNone)
	if err != nil {
		return err
	}
	if !leaf.IsNull() {
		if err := s.checkNew(key, present.With(path, leaf)[key]); err != nil {
			return err
		}
	}
	isMerged := s.OfProject().isLabels(key) && s.files.sandboxDir == "" && s.foreign == nil
	return s.files.edit(func(file *config.File) error {
		if s.project.PulumiOnly && s.files.sandboxDir == "" && file.Values[key].IsNull() {
			return s.foreign.SetAt(path, leaf)
		}
		if file.Values[key].IsNull() && !present[key].IsNull() && !isMerged {
			return &diag.Error{
				Source: file.Path, Field: key, Next: "change it in the file that has it, or copy the whole setting into this one first",
				Cause: errors.New("the setting comes from another file, and a part of it here would hide the rest"),
			}
		}
		leaf = asText(leaf)
		if leaf.IsSecret() {
			box, err := s.keys.settingBox(ctx, file, "") // no whole setting is replaced
			if err != nil {
				return err
			}
			leaf, file.Envelope = box.Seal(leaf), box.Envelope()
		}
		if err := file.SetAt(path, leaf); err != nil {
			return err
		}
		return file.Save()
	})
}
