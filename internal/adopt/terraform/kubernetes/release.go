package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/terraform"
)

// release reads a helm_release of the provider's version 2 or 3.
func (m Mapper) release(instance *terraform.Instance) terraform.Mapping {
	attributes := instance.Attributes
	switch status := instance.Text("status"); {
	case status != "deployed":
		return leave(fmt.Sprintf("the release's status is %q; apply with Terraform until it is deployed, and run this again", status))
	case block(attributes["postrender"]).Get("binary_path").Text() != "":
		return leave("it has a post-renderer; declare it with kube.NewChart and a Transform that does the same")
	case !attributes["set_wo_revision"].IsZero():
		return leave("the state lacks its write-only values; declare it with kube.NewChart and give them there")
	}
	chart, err := m.chartOf(instance)
	if err == nil {
		chart.Values, err = valuesOf(attributes, asItIs)
		chart.OtherValues, _ = valuesOf(attributes, largeAsText) // it has the same error
	}
	if err != nil {
		return leave(err.Error())
	}
	notes := []string{fmt.Sprintf("once Terraform has forgotten it, remove Helm's record with `kubectl delete secret -n %s -l %s`; "+
		"never use `helm uninstall`, which deletes the objects", chart.Namespace, "owner=helm,name="+chart.Release)}
	if instance.Text("repository_username") != "" {
		notes = append(notes, "its repository's login is not carried over: use `helm registry login`, or `helm repo add NAME` and Repo: NAME")
	}
	if attributes["disable_webhooks"].Bool() {
		notes = append(notes, "its hooks will run from the next upgrade on, unless a Transform skips them")
	}
	return terraform.Mapping{Objects: []terraform.Native{{Chart: chart}}, Note: strings.Join(notes, "; ")}
}

// chartOf says where a release's chart comes from, at the very version that is deployed.
func (m Mapper) chartOf(instance *terraform.Instance) (*adopt.Chart, error) {
	name, repo := instance.Text("chart"), instance.Text("repository")
	chart := &adopt.Chart{
		Chart: name, Release: instance.Text("name"), Namespace: cmp.Or(instance.Text("namespace"), "default"),
		Version: cmp.Or(block(instance.Attributes["metadata"]).Get("version").Text(), instance.Text("version")),
	}
	local := m.localPath(filepath.Join(repo, name))
	repoName, inRepo, hasRepoName := strings.Cut(name, "/")
	switch {
	case hasLogin(name), hasLogin(repo):
		return nil, errors.New("its chart's address holds a login; give that to `helm repo add`, and declare it with kube.NewChart")
	case strings.Contains(name, "://"):
	case strings.Contains(repo, "://"):
		chart.Repo = repo
	case local != "":
		chart.Chart, chart.Version = local, ""
	case repo != "" && !strings.ContainsAny(repo, `./\`):
		chart.Repo = repo
	case repo == "" && hasRepoName && !strings.ContainsAny(repoName, `.\`) && repoName != "" && !strings.Contains(inRepo, "/"):
		chart.Repo, chart.Chart = repoName, inRepo
	default:
		return nil, fmt.Errorf("its chart %s is not there; copy it to that path in the project, and run this again", filepath.Join(repo, name))
	}
	return chart, nil
}

func hasLogin(address string) bool {
	parsed, err := url.Parse(address)
	return strings.Contains(address, "://") && (err != nil || parsed.User != nil || parsed.RawQuery != "")
}

// localPath returns the way from the project to a folder or an archive, or "" if there is none.
func (m Mapper) localPath(path string) string {
	places := []string{filepath.Join(m.ProjectDir, path), filepath.Join(m.ConfigDir, path)}
	if filepath.IsAbs(path) {
		places = []string{path}
	}
	for _, place := range places {
		if _, err := os.Stat(place); err != nil {
			continue
		}
		project, _ := filepath.Abs(m.ProjectDir) // without a working folder, the path stays as it is
		absolute, _ := filepath.Abs(place)
		relative, err := filepath.Rel(project, absolute)
		if err != nil {
			return place
		}
		if filepath.IsLocal(relative) {
			return "./" + filepath.ToSlash(relative)
		}
		return filepath.ToSlash(relative)
	}
	return ""
}
