package program

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
)

// BuildAsIf is Build for the project as it would be with some files, by name, at its top. It writes none of them there.
func BuildAsIf(ctx context.Context, dir string, files map[string][]byte) (*Binary, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	spare, err := os.MkdirTemp("", "purlin-overlay-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(spare)
	replace := map[string]string{}
	for name, text := range files {
		replace[name] = filepath.Join(spare, name) // go takes a relative path as from its own idea of the folder
		if err := os.WriteFile(replace[name], text, 0o600); err != nil {
			return nil, err
		}
	}
	r, err := ownRecipe(dir)
	if err != nil {
		return nil, err
	}
	r.stamped, r.overlay = false, filepath.Join(spare, "overlay.json")
	text, _ := json.Marshal(map[string]map[string]string{"Replace": replace}) // it cannot fail
	if err := os.WriteFile(r.overlay, text, 0o600); err != nil {
		return nil, err
	}
	return r.build(ctx)
}
