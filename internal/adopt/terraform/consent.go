package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// source is a provider that some instances need to be hosted.
type source struct {
	Provider  // of the first instance
	instances []*Instance
	// version is empty for the newest.
	version string
}

func (s *source) address() install.Address {
	return install.Address{Namespace: s.Namespace, Name: s.Name}
}

// named returns the version, if any, of the first word that names the provider. One on a foreign host is named with that host.
func (p Provider) named(words []string) (version string, ok bool) {
	for _, word := range words {
		name, version, _ := strings.Cut(strings.TrimPrefix(word, "tofu:"), "@")
		if strings.EqualFold(name, p.fullSource()) || strings.EqualFold(name, p.Host+"/"+p.Source()) {
			return strings.TrimPrefix(version, "v"), true
		}
	}
	return "", false
}

// agree chooses each provider's version, and fails unless the user lets it run. A provider is a program that runs
// with the user's credentials, and a state may come from anywhere, so only a pin in the project or a word that names it will do.
func agree(sources []*source, pinned map[install.Address]string, options Options, getenv func(string) string) error {
	locked, err := lockedVersions(options.Dir)
	if err != nil {
		return err
	}
	var names, flags []string
	for _, s := range sources {
		if err := s.checkHost(pinned, getenv); err != nil {
			return err
		}
		version, allowed := s.named(options.Allow)
		s.version = cmp.Or(version, pinned[s.address()], locked[s.fullSource()])
		if allowed || s.isPublic() && pinned[s.address()] != "" {
			continue
		}
		names = append(names, strings.TrimSpace(s.fullSource()+" "+s.version))
		flags = append(flags, "--allow-provider "+diag.ShellWord(s.fullSource()))
	}
	list := strings.Join(names, ", ")
	switch {
	case len(names) == 0:
		return nil
	case options.Confirm == nil:
		return refuse("if you trust them, add "+strings.Join(flags, " ")+"; --skip-provider leaves one's resources to Terraform",
			"the state names providers that this project has not added, and --yes alone runs none: %s", list)
	}
	return options.Confirm(fmt.Sprintf("The state names providers that this project has not added: %s.\n"+
		"Download them and run them, with your environment and credentials?", list))
}

// checkHost fails for a provider of a private registry, unless the user has said where it comes from. That host is never
// asked on a state's word, and the public registry's provider of the same name may be anybody's.
func (s *source) checkHost(pinned map[install.Address]string, getenv func(string) string) error {
	registry := getenv(install.RegistryVariable)
	if parsed, err := url.Parse(registry); err == nil && parsed.Host != "" {
		registry = parsed.Host
	}
	if s.isPublic() || pinned[s.address()] != "" || getenv(install.MirrorVariable) != "" || strings.EqualFold(registry, s.Host) {
		return nil
	}
	return refuse(fmt.Sprintf("if you trust it, set %s=%s, or %s to a folder that holds it; or add --skip-provider %s",
		install.RegistryVariable, s.Host, install.MirrorVariable, s.fullSource()),
		"the provider %s comes from a host that Purlin has not been told to use", s.fullSource())
}

const (
	lockFile         = ".terraform.lock.hcl"
	maxLockFileBytes = 4 << 20
)

var lockedProvider = regexp.MustCompile(`(?m)^\s*provider\s+"([^"/]+)/([^"/]+)/([^"/]+)"\s*\{[^}]*?^\s*version\s*=\s*"([\w.+-]+)"`)

// lockedVersions returns the versions in a configuration's lock file, if it has one, by fullSource.
func lockedVersions(dir string) (map[string]string, error) {
	text, err := textfile.Read(filepath.Join(dir, lockFile), maxLockFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, &diag.Error{Cause: err, Next: "mend the file, or copy the state to a folder without it"}
	}
	versions := map[string]string{}
	for _, match := range lockedProvider.FindAllStringSubmatch(string(text), -1) {
		versions[Provider{Host: match[1], Namespace: match[2], Name: match[3]}.fullSource()] = match[4]
	}
	return versions, nil
}

// ConfigurationDir returns the folder of the configuration that a local state file belongs to.
func ConfigurationDir(stateFile string) string {
	dir := filepath.Dir(stateFile)
	if workspaces := filepath.Dir(dir); filepath.Base(workspaces) == "terraform.tfstate.d" {
		return filepath.Dir(workspaces)
	}
	return dir
}
