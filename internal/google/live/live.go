// Package live takes resource types through their life in a scratch project: create, read, update
// and delete. It deletes what it made whatever happens, and nothing else. It writes the traffic,
// scrubbed, as logs that package recording replays. Only `make live` and its tests use it.
package live

import (
	"context"
	_ "embed" // for lives.yaml
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed lives.yaml
var livesFile []byte

// Options say what to prove, and where.
type Options struct {
	Project string
	Types   []string // such as pubsub/v1:Topic; all that have a life if empty
	Dir     string   // gets a log for each type, and SOURCES.tsv
	// Google leads to the cloud. The logs are marked real unless it has an Endpoint.
	Google google.Options
	Out    io.Writer
}

// Run takes each type through its life. One that fails does not stop the others, but the end of the context does.
func Run(ctx context.Context, o Options) error {
	lives, types, err := choose(o)
	if err != nil {
		return err
	}
	traffic := &recorder{next: transport.NewHTTP(o.Google.Transport).Transport, endpoint: o.Google.Endpoint}
	o.Google.Transport = traffic
	config := provider.Config{Settings: value.Object{"project": value.String(o.Project)}}
	id, number, err := lookUpProject(ctx, o, config)
	if err != nil {
		return err
	}
	config.Settings["project"] = value.String(id)
	cloud, err := google.New(o.Google)(ctx, config)
	if err != nil {
		return err
	}
	defer cloud.Close()
	if err := os.MkdirAll(o.Dir, 0o750); err != nil {
		return err
	}
	var problems []error
	for _, token := range types {
		if ctx.Err() != nil {
			return errors.Join(append(problems, fmt.Errorf("stopped before %s: %w", token, ctx.Err()))...)
		}
		t := newTrial(cloud, lives, o.Out)
		failure := errors.Join(t.live(ctx, token), t.cleanUp(ctx))
		if failure != nil {
			problems = append(problems, fmt.Errorf("%s: %w", token, failure))
		}
		log := newScrubber(id, number, t.id, t.secrets).log(traffic.take(), t.isAbout)
		problems = append(problems, save(o, token, log, failure == nil))
	}
	return errors.Join(problems...)
}

// choose returns every life, and the types that were asked for.
func choose(o Options) (lives value.Object, types []string, err error) {
	if o.Project == "" {
		return nil, nil, &diag.Error{
			Field: "PROJECT", Cause: errors.New("no project is named"),
			Next: "run `make live PROJECT=ID` with a project that holds nothing of value",
		}
	}
	data, err := yaml.YAMLToJSON(livesFile)
	if err != nil {
		return nil, nil, fmt.Errorf("lives.yaml: %w", err)
	}
	parsed, err := value.ParseJSON(data)
	lives = parsed.Fields()
	known := slices.Sorted(maps.Keys(lives))
	for _, token := range o.Types {
		if !slices.Contains(known, token) {
			return nil, nil, &diag.Error{
				Field: "TYPES", Cause: fmt.Errorf("no life is written for %q", token),
				Next: "add one to internal/google/live/lives.yaml, or choose among " + strings.Join(known, " "),
			}
		}
	}
	if len(o.Types) > 0 {
		known = o.Types
	}
	return lives, known, err
}

// lookUpProject returns both names of the project, without which the logs could not be scrubbed.
func lookUpProject(ctx context.Context, o Options, config provider.Config) (id, number string, err error) {
	host, err := google.NewHosts(o.Google)(config)
	if err != nil {
		return "", "", err
	}
	req := transport.Request{Verb: http.MethodGet, URL: "https://cloudresourcemanager.googleapis.com/v1/projects/" + url.PathEscape(o.Project)}
	project, err := host.Client().Retry(ctx, req, host.Retrying(nil))
	if err != nil {
		return "", "", google.Advise(err)
	}
	id, number = project.Get("projectId").Text(), project.Get("projectNumber").Text()
	if id == "" || number == "" {
		return "", "", fmt.Errorf("the read of the project %s shows no id and number, so its traffic could not be scrubbed", o.Project)
	}
	return id, number, nil
}

// save writes a type's log. That of a failed life gets an ending that TestRecordings passes over.
func save(o Options, token, log string, passed bool) error {
	api, _, _ := strings.Cut(token, "/")
	_, name, _ := strings.Cut(token, ":")
	file := api + "-" + strings.ToLower(name) + ".log"
	if !passed {
		file += ".failed"
	}
	if err := os.WriteFile(filepath.Join(o.Dir, file), []byte(log), 0o600); err != nil {
		return err
	}
	fmt.Fprintln(o.Out, "wrote", filepath.Join(o.Dir, file))
	source := "real"
	if o.Google.Endpoint != "" {
		source = "emulated"
	}
	sources, err := os.OpenFile(filepath.Join(o.Dir, "SOURCES.tsv"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(sources, "%s\t%s\n", file, source)
	return errors.Join(err, sources.Close())
}
