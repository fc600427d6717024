package pulumi

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Key leaves the project's name off its own keys, as Purlin's SDK does. It stays where
// it is a provider's name too, since the provider finds its settings by it.
func (g *guest) Key(typed string) string {
	key := files.FullKey(g.project.Name, typed)
	_, isProvider := g.dialects[g.project.Name]
	if short, own := strings.CutPrefix(key, g.project.Name+":"); own && !isProvider && !strings.Contains(short, ":") {
		return short
	}
	return key
}

func (g *guest) stackFile() (*files.Stack, error) { return g.project.LoadStack(g.w.Options().Stack) }

func (g *guest) CheckSettings() error {
	file, err := g.stackFile()
	if err != nil {
		return err
	}
	return errors.Join(file.CheckWhole(), checkOutsideConfig(file.Path, file.Others), checkOutsideConfig(g.project.Path, g.project.Others))
}

// checkOutsideConfig refuses a provider's setting at the top of a file, where nothing reads it.
func checkOutsideConfig(path string, others value.Object) error {
	for _, key := range others.Keys() {
		if proper := workspace.MeantForProvider(key, others[key]); proper != "" {
			return &diag.Error{Source: path, Field: key,
				Cause: errors.New("this looks meant for a provider, and only keys under config reach one"),
				Next:  fmt.Sprintf("write it as `%s: VALUE`, indented under `config:`", proper)}
		}
	}
	return nil
}

func (g *guest) Stacks() []string { return g.project.Stacks() }

func (g *guest) SettingsPath() (string, error) {
	file, err := g.stackFile()
	if err != nil {
		return "", err
	}
	return file.Path, nil
}

func (g *guest) Settings(reveal func(key string) bool) (value.Object, error) {
	file, err := g.stackFile()
	if err != nil {
		return nil, err
	}
	stored, settings := g.project.Defaults.Clone(), value.Object{}
	maps.Copy(stored, file.Values)
	for _, full := range stored.Keys() {
		key, setting, declaredSecret := g.Key(full), stored[full], slices.Contains(g.project.Secret, full)
		if reveal(key) {
			if setting, err = g.open(file, full, setting); err != nil {
				return nil, err
			}
			setting = setting.SecretIf(declaredSecret)
		} else if declaredSecret {
			setting = value.Sealed("")
		}
		if settings[key] = setting; !g.w.Project.IsGuest {
			settings[key] = asText(setting)
		}
	}
	g.gatherConsent(settings, file)
	if !g.w.Project.IsGuest {
		return settings, g.dropForeign(settings)
	}
	return settings, nil
}

// gatherConsent lists, under the key that the engine reads, the entries from every place that they may stand in.
func (g *guest) gatherConsent(settings value.Object, file *files.Stack) {
	allowed := file.AllowDataLoss
	for _, key := range []string{goal.AllowDataLoss, g.project.Name + ":" + goal.AllowDataLoss, "purlin:" + goal.AllowDataLoss} {
		allowed = config.Join(allowed, settings[key])
		delete(settings, key)
	}
	if !allowed.IsNull() {
		settings[goal.AllowDataLoss] = allowed
	}
}

// dropForeign removes the providers' settings that only Pulumi's SDK has a use for.
func (g *guest) dropForeign(settings value.Object) error {
	for _, key := range settings.Keys() {
		pkg, name, _ := strings.Cut(key, ":")
		if settings[key].HasSecret() {
			continue
		}
		kept, err := g.ProviderSettings(pkg, value.Object{name: settings[key]})
		if err != nil {
			return err
		}
		if kept[name].IsNull() {
			delete(settings, key)
		}
	}
	return nil
}

// asText gives a setting the form of Purlin's own, whose leaves are all text.
func asText(setting value.Value) value.Value {
	return setting.Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		if v.Kind() == value.KindNumber || v.Kind() == value.KindBool {
			return value.String(v.Text()).SecretIf(v.IsSecret()), true
		}
		return v, false
	})
}

// open decrypts the secrets in a setting.
func (g *guest) open(file *files.Stack, key string, setting value.Value) (value.Value, error) {
	if !setting.HasSecret() {
		return setting, nil
	}
	cipher, err := g.cipherOf(file)
	opened := setting.Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		if err != nil || v.Kind() != value.KindSealed {
			return v, false
		}
		var text string
		text, err = cipher.Decrypt(v.Text())
		return value.String(text).Secret(), true
	})
	if problem, ok := errors.AsType[*diag.Error](err); ok && problem.Field == "" {
		err = &diag.Error{Source: file.Path, Field: key, Cause: problem.Cause, Next: problem.Next}
	}
	return opened, err
}

func (g *guest) cipherOf(file *files.Stack) (_ *passphrase.Cipher, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cipher != nil && g.cipher.Salt() == file.Salt {
		return g.cipher, nil
	}
	phrase, err := g.Passphrase()
	if err = errors.Join(file.CheckSecrets(), err); err != nil {
		return nil, err
	}
	switch {
	case file.Salt != "" || file.Values.Value().HasSecret():
		g.cipher, err = passphrase.Open(phrase, file.Salt)
	case phrase == "":
		err = &diag.Error{Cause: errors.New("a secret in a Pulumi stack's file needs a passphrase, and none is set"), Next: "set " + passphrase.Variable}
	default:
		g.cipher, err = passphrase.New(phrase)
	}
	return g.cipher, err
}

func (g *guest) Set(key string, setting value.Value) error {
	file, err := g.stackFile()
	if err != nil {
		return err
	}
	full := files.FullKey(g.project.Name, key)
	switch {
	case strings.Count(full, ":") != 1 || strings.HasPrefix(full, ":") || strings.HasSuffix(full, ":"):
		return fmt.Errorf("%q cannot be a key in a Pulumi stack's file\nnext: write NAME or NAMESPACE:NAME", key)
	case setting.IsNull() && file.Values[full].IsNull():
		return fmt.Errorf("%s has no setting %q\nnext: `purlin config list` shows the settings, with the project's defaults", file.Path, key)
	case setting.IsSecret():
		cipher, err := g.cipherOf(file)
		if err != nil {
			return err
		}
		file.Salt, setting = cipher.Salt(), value.Sealed(cipher.Encrypt(setting.Text()))
	}
	return file.Save(full, setting)
}
