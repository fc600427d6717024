package deploymentmanager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/wiring"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// command is what the stack's history calls an adoption.
const command = "adopt deployment"

// Options choose a deployment.
type Options struct {
	Name      string
	Project   string // the stack's own if empty
	FactsOnly bool   // as for gen.Add
}

// Check fails for a name that no deployment has. The name goes into that of a file.
func (o Options) Check() error {
	if !regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`).MatchString(o.Name) {
		return &diag.Error{
			Cause: fmt.Errorf("%q is not the name of a deployment", o.Name),
			Next:  "give its short name, which has small letters, digits and hyphens",
		}
	}
	return nil
}

// Report is how far an adoption has come.
type Report struct {
	Deployment string     `json:"deployment"`
	Project    string     `json:"project"`
	Resources  []Adopted  `json:"resources,omitempty"` // set once the stack has them all, and its plan is empty
	Unmapped   []Unmapped `json:"unmapped,omitempty"`
	Files      []string   `json:"files,omitempty"`    // those written by this run
	Settings   []string   `json:"settings,omitempty"` // likewise the secrets stored
	Warnings   []string   `json:"warnings,omitempty"`
	// Gone is set if the deployment was there no more, and Abandoned if this run saw to that.
	Gone      bool `json:"gone,omitempty"`
	Abandoned bool `json:"abandoned"`

	Summary     plan.Summary `json:"-"` // of the last plan
	Differences *plan.Plan   `json:"-"` // that plan, if it was not empty
}

// Adopted is a resource of the deployment that the stack manages.
type Adopted struct {
	Name     string  `json:"name"`
	URN      urn.URN `json:"urn"`
	ID       string  `json:"id"`
	Imported bool    `json:"imported"` // by this run
}

// Unmapped is a resource of the deployment that the stack cannot take.
type Unmapped struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Reason string `json:"reason"`
}

// Adoption is the move of one deployment into one stack.
type Adoption struct {
	Report
	w       *workspace.Workspace
	options Options
	google  provider.Provider
	client  client

	found    deployment
	members  []*member
	verified bool
}

// New prepares an adoption, with the stack's default Google provider. It calls nothing.
// The caller closes it.
func New(ctx context.Context, w *workspace.Workspace, options Options) (_ *Adoption, err error) {
	if err := errors.Join(options.Check(), w.Project.CheckOwn()); err != nil {
		return nil, err
	}
	through, err := defaultProvider(ctx, w)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, through.Close())
		}
	}()
	lender, ok := through.(interface{ Host() google.Host })
	if !ok {
		return nil, errors.New("the stack's Google provider does not lend its connection")
	}
	project := cmp.Or(options.Project, lender.Host().Default("project").Text())
	if project == "" {
		return nil, &diag.Error{
			Cause: errors.New("no project is set"),
			Next:  "add --project, run `purlin config set google:project VALUE`, or set GOOGLE_PROJECT",
		}
	}
	return &Adoption{
		Report: Report{Deployment: options.Name, Project: project},
		w:      w, options: options, google: through, client: client{lender.Host(), project, options.Name},
	}, nil
}

// Close closes the Google provider.
func (a *Adoption) Close() error { return a.google.Close() }

func defaultProvider(ctx context.Context, w *workspace.Workspace) (provider.Provider, error) {
	config, err := w.Stack.Config()
	if err != nil {
		return nil, err
	}
	pkg, err := w.Stack.Packages(schema.Google)
	if err != nil {
		return nil, err
	}
	return pkg.New(ctx, provider.Config{Settings: pkg.DefaultSettings(config)})
}

// Import writes the program, and adopts each resource that can be mapped if the plan is then
// empty. It changes nothing in Google.
func (a *Adoption) Import(ctx context.Context) (err error) {
	if err := a.find(ctx); err != nil {
		return err
	}
	// The stack is made even if the adoption fails, since the code and its settings stay.
	if err := a.w.Stack.Edit(ctx, command, true, func(*engine.Editor) error { return nil }); err != nil {
		return err
	}
	pipeline := adopt.Pipeline{
		Stack: a.w.Stack, Command: command, Stored: a.w.Store.Note,
		Trial: engine.Request{Mode: plan.Up, Stop: ctx.Done()},
	}
	if len(a.members) > 0 || a.Gone {
		program := a.w.Program()
		defer func() { err = errors.Join(err, program.Close()) }()
		pipeline.Trial.Program = program
	}
	code := &programWriter{project: a.w.Project, deployment: a.Deployment, code: adopt.NewCode(a.w, a.options.FactsOnly)}
	trial, err := pipeline.Run(ctx, &source{members: a.members, program: code})
	a.Files, a.Settings, a.Warnings = code.files, code.code.Settings, code.warnings
	if trial != nil {
		a.Summary = trial.Summary()
	}
	if errors.Is(err, adopt.ErrNotEmpty) {
		a.Differences = trial
	}
	if err != nil {
		return err
	}
	for _, m := range a.members {
		a.Resources = append(a.Resources, Adopted{Name: m.name, URN: m.urn, ID: m.id, Imported: !m.managed})
	}
	a.verified = true
	return nil
}

// find reads the deployment and its objects.
func (a *Adoption) find(ctx context.Context) (err error) {
	if a.found, err = a.client.settled(ctx); err != nil {
		return err
	}
	if a.found.IsNull() {
		// If the program has its function, an earlier run may have abandoned it.
		program, err := wiring.Read(a.w.Project.Dir)
		if err != nil {
			return err
		}
		if a.Gone = program.Used[functionName(a.Deployment)]; a.Gone {
			return nil
		}
		return &diag.Error{
			Cause: fmt.Errorf("the project %s has no deployment %s", a.Project, a.Deployment),
			Next:  "check the name with `gcloud deployment-manager deployments list`, and --project",
		}
	}
	if err := a.found.checkAtRest(); err != nil {
		return err
	}
	resources, err := a.client.resources(ctx, a.found)
	if err != nil {
		return err
	}
	return a.survey(ctx, resources)
}

// Complete fails unless Import has brought in the whole deployment.
func (a *Adoption) Complete() error {
	switch {
	case !a.verified:
		return errors.New("the deployment has not been imported")
	case len(a.Unmapped) > 0:
		return &diag.Error{
			Cause: fmt.Errorf("%d of the deployment's resources cannot be mapped, so it is not abandoned", len(a.Unmapped)),
			Next: "mend each in the deployment's config, or take it out with " +
				"`gcloud deployment-manager deployments update --delete-policy ABANDON`, and run this again",
		}
	}
	return nil
}

// Abandon deletes the deployment and keeps its resources, if it is as Import found it.
// The stack is locked meanwhile, and must still have them all.
func (a *Adoption) Abandon(ctx context.Context) error {
	if err := a.Complete(); err != nil || a.Gone {
		return err
	}
	err := a.w.Stack.Edit(ctx, command, true, func(e *engine.Editor) error {
		managed := owners(e.State())
		if owner, ok := managed[a.client.fullName().Identity()]; ok {
			return &diag.Error{Resource: owner, Cause: errors.New("the stack manages the deployment itself, and would make it again"),
				Next: "give it the DeletePolicy ABANDON and run `purlin up`; then take it out of the program and run that again"}
		}
		for _, m := range a.members {
			if managed[m.object.Identity] == "" {
				return &diag.Error{Resource: m.urn, Cause: fmt.Errorf("the stack does not manage %s", m.id), Next: "run this again"}
			}
		}
		return a.client.abandon(ctx, a.found)
	})
	a.Abandoned = err == nil
	return err
}
