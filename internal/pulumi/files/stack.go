package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// Stack is a stack's settings file.
type Stack struct {
	Path   string
	Exists bool
	// Values holds the settings by full key, with their secrets sealed.
	Values value.Object
	// AllowDataLoss is the list of that name at the top of the file, where Purlin's own files have it.
	AllowDataLoss value.Value
	// Others holds the keys at the top of the file that mean nothing to Purlin.
	Others value.Object
	// Salt is that of the passphrase, if there is one yet.
	Salt string

	project      string
	keyHolder    string // of the secrets' key, if that is no passphrase
	environments yaml.Node
	text         []byte
}

type stackLayout struct {
	Config          yaml.Node
	AllowDataLoss   yaml.Node `yaml:"allowDataLoss"`
	EncryptionSalt  string
	SecretsProvider string
	Environment     yaml.Node
	Others          map[string]yaml.Node `yaml:",inline"`
}

// LoadStack reads the file of the named stack, which need not exist.
func (p *Project) LoadStack(name string) (*Stack, error) {
	stem := filepath.Join(p.stackDir, "Pulumi."+name)
	usual, other := stem+".yaml", stem+".yml"
	if filepath.Ext(p.Path) == ".yml" {
		usual, other = other, usual
	}
	for _, path := range []string{usual, other} {
		data, err := textfile.Read(path, value.MaxBytes)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(other); err == nil && path != other {
			return nil, config.UnreadTwin(other, usual)
		}
		return parseStack(path, p.Name, data)
	}
	return &Stack{Path: usual, Values: value.Object{}, project: p.Name}, nil
}

// Stacks returns the stacks that have a file.
func (p *Project) Stacks() []string { return config.StacksIn(p.stackDir, "Pulumi.", ".yaml", ".yml") }

// decodeOthers reads the keys at the top of a file that mean nothing to Purlin.
func decodeOthers(others map[string]yaml.Node) value.Object {
	decoded := value.Object{}
	for key, node := range others {
		decoded[key] = decodeTree(&node)
	}
	return decoded
}

func parseStack(path, project string, data []byte) (*Stack, error) {
	var layout stackLayout
	if err := textfile.DecodeYAML(path, textfile.UnixLines(data), &layout); err != nil {
		return nil, err
	}
	s := &Stack{
		Path: path, Exists: true, Values: value.Object{}, Salt: layout.EncryptionSalt, project: project,
		environments: layout.Environment, text: data,
	}
	if err := checkOthers(path, layout.Others); err != nil {
		return nil, err
	}
	s.Others = decodeOthers(layout.Others)
	if !layout.AllowDataLoss.IsZero() {
		s.AllowDataLoss = decodeTree(&layout.AllowDataLoss)
	}
	err := eachSetting(path, project, &layout.Config, func(key string, node *yaml.Node) error {
		s.Values[key] = decodeSetting(node)
		return nil
	})
	// The rest of the provider's URL may hold a token.
	switch scheme, _, _ := strings.Cut(layout.SecretsProvider, ":"); {
	case !slices.Contains([]string{"", "default", "passphrase"}, scheme):
		s.keyHolder = "the secrets provider " + scheme
	case s.Salt == "" && scheme != "passphrase" && s.Values.Value().HasSecret():
		s.keyHolder = "Pulumi Cloud, since the file has no encryptionsalt"
	}
	return s, err
}

// checkOthers refuses a near miss of config, since every setting would silently be lost.
// Other keys may be those of a newer Pulumi.
func checkOthers(path string, others map[string]yaml.Node) error {
	for key, node := range others {
		if diag.Nearest(key, []string{"config"}) != "" {
			return textfile.Problem(path, node.Line, "", fmt.Sprintf("this stands under the unknown key %q", key), `did you mean "config"?`)
		}
	}
	return nil
}

// CheckSecrets fails unless a passphrase is what guards the file's secrets.
func (s *Stack) CheckSecrets() error {
	if s.keyHolder == "" {
		return nil
	}
	return &diag.Error{
		Source: s.Path,
		Cause:  fmt.Errorf("the key of the stack's secrets is held by %s; Purlin opens only those under a passphrase", s.keyHolder),
		Next:   "run `pulumi stack change-secrets-provider passphrase`",
	}
}

// CheckWhole fails if the stack takes settings from somewhere that Purlin cannot read.
func (s *Stack) CheckWhole() error {
	environments := decodeTree(&s.environments)
	if environments.Text() == "" && len(environments.Items())+len(environments.Fields()) == 0 {
		return nil
	}
	named := ""
	for _, name := range slices.Concat(environments.Items(), environments.Get("imports").Items()) {
		named += " " + name.String()
	}
	return &diag.Error{
		Source: fmt.Sprintf("%s:%d", s.Path, s.environments.Line),
		Field:  "environment",
		Cause:  fmt.Errorf("the stack takes settings from the Pulumi ESC environment%s, which only Pulumi's service can open", named),
		Next:   "copy the values that `pulumi config --show-secrets` lists with `purlin config set`, then remove `environment`",
	}
}
