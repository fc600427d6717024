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
func (s *stack) Key(typed string) string {
	key := files.FullKey(s.project.Name, typed)
	_, isProvider := s.dialects[s.project.Name]
	if short, own := strings.CutPrefix(key, s.project.Name+":"); own && !isProvider && !strings.Contains(short, ":") {
		return short
	}
	return key
}

func (s *stack) stackFile() (*files.Stack, error) { return s.project.LoadStack(s.host.Stack) }

func (s *stack) CheckSettings() error {
	file, err := s.stackFile()
	if err != nil {
		return err
	}
	return errors.Join(file.CheckWhole(), s.checkNothingIgnored(file),
		s.checkOutsideConfig(file.Path, file.Others), s.checkOutsideConfig(s.project.Path, s.project.Others))
}

// checkOutsideConfig refuses a provider's setting at the top of a file, where nothing reads it.
func (s *stack) checkOutsideConfig(path string, others value.Object) error {
	for _, key := range others.Keys() {
		if proper := workspace.MeantForProvider(s.host.Packages.Registry, key, others[key]); proper != "" {
			return &diag.Error{Source: path, Field: key,
				Cause: errors.New("this looks meant for a provider, and only keys under config reach one"),
				Next:  fmt.Sprintf("write it as `%s: VALUE`, indented under `config:`", proper)}
		}
	}
	return nil
}

func (s *stack) Stacks() []string { return s.project.Stacks() }

func (s *stack) SettingsPath() (string, error) {
	file, err := s.stackFile()
	if err != nil {
		return "", err
	}
	return file.Path, nil
}

func (s *stack) Settings(reveal func(key string) bool) (value.Object, error) {
	file, err := s.stackFile()
	if err != nil {
		return nil, err
	}
	stored, settings := s.project.Defaults.Clone(), value.Object{}
	maps.Copy(stored, file.Values)
	for _, full := range stored.Keys() {
		key, setting, declaredSecret := s.Key(full), stored[full], slices.Contains(s.project.Secret, full)
		if reveal(key) {
			setting, err = s.open(file, full, setting)
			if err != nil {
				return nil, err
			}
			setting = setting.SecretIf(declaredSecret)
		} else if declaredSecret {
			setting = value.Sealed("")
		}
		settings[key] = setting
		if !s.host.Project.PulumiOnly {
			settings[key] = asText(setting)
		}
	}
	s.gatherConsent(settings, file)
	if !s.host.Project.PulumiOnly {
		return settings, s.dropUnused(settings)
	}
	return settings, nil
}

// gatherConsent lists, under the key that the engine reads, the entries from every place that they may stand in.
func (s *stack) gatherConsent(settings value.Object, file *files.Stack) {
	allowed := file.AllowDataLoss
	for _, key := range []string{goal.AllowDataLoss, s.project.Name + ":" + goal.AllowDataLoss, "purlin:" + goal.AllowDataLoss} {
		allowed = config.Join(allowed, settings[key])
		delete(settings, key)
	}
	if !allowed.IsNull() {
		settings[goal.AllowDataLoss] = allowed
	}
}

// dropUnused removes the providers' settings that only Pulumi's SDK has a use for.
func (s *stack) dropUnused(settings value.Object) error {
	for _, key := range settings.Keys() {
		pkg, name, _ := strings.Cut(key, ":")
		if settings[key].HasSecret() {
			continue
		}
		kept, err := s.ProviderSettings(pkg, value.Object{name: settings[key]})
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
func (s *stack) open(file *files.Stack, key string, setting value.Value) (value.Value, error) {
	if !setting.HasSecret() {
		return setting, nil
	}
	cipher, err := s.cipherOf(file)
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

func (s *stack) cipherOf(file *files.Stack) (_ *passphrase.Cipher, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cipher != nil && s.cipher.Salt() == file.Salt {
		return s.cipher, nil
	}
	phrase, err := s.Passphrase()
	err = errors.Join(file.CheckSecrets(), err)
	if err != nil {
		return nil, err
	}
	switch {
	case file.Salt != "" || file.Values.Value().HasSecret():
		s.cipher, err = passphrase.Open(phrase, file.Salt)
	case phrase == "":
		err = &diag.Error{
			Cause: errors.New("a secret in a Pulumi stack's file needs a passphrase, and none is set"),
			Next:  "set " + passphrase.Variable,
		}
	default:
		s.cipher, err = passphrase.New(phrase)
	}
	return s.cipher, err
}

func (s *stack) SetAt(path value.Path, setting value.Value) error {
	key := path.Top()
	file, err := s.stackFile()
	if err != nil {
		return err
	}
	full := files.FullKey(s.project.Name, key)
	switch {
	case strings.Count(full, ":") != 1 || strings.HasPrefix(full, ":") || strings.HasSuffix(full, ":"):
		return &diag.Error{Cause: fmt.Errorf("%q cannot be a key in a Pulumi stack's file", key), Next: "write NAME or NAMESPACE:NAME"}
	case setting.IsNull() && file.Values[full].IsNull():
		return &diag.Error{
			Cause: fmt.Errorf("%s has no setting %q", file.Path, key),
			Next:  "`purlin config list` shows the settings, with the project's defaults",
		}
	case setting.IsSecret():
		cipher, err := s.cipherOf(file)
		if err != nil {
			return err
		}
		file.Salt, setting = cipher.Salt(), value.Sealed(cipher.Encrypt(setting.Text()))
	}
	return file.SaveAt(value.Keys(full).Append(path[1:]...), setting)
}
