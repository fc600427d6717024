package workspace

import (
	"context"

	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// SetSecrets stores secrets that the program reads, all in one write of the stack's own file.
func (s *Settings) SetSecrets(ctx context.Context, settings value.Object) error {
	if len(settings) == 0 {
		return nil
	}
	return s.files.edit(func(file *config.File) (err error) {
		var box *secrets.Box
		for _, key := range settings.Keys() {
			if box == nil {
				if box, err = s.keys.settingBox(ctx, file, key); err != nil {
					return err
				}
			}
			file.Set(key, box.Seal(settings[key].Secret()))
		}
		file.Envelope = box.Envelope()
		return file.Save()
	})
}
