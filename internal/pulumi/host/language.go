package host

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	plugins "github.com/purlin-iac/purlin/internal/plugin/pulumi/locate"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// quirks is how one language host differs from the others.
type quirks struct {
	// dialsSockets is set if the language's SDK can reach a private socket. The others get a loopback port.
	dialsSockets bool
	// startsProviders is set if the host asks provider plugins for their schemas itself, in place of the loader.
	// YAML's does (1.25, cmd/pulumi-language-yaml), but takes one that PULUMI_DEBUG_PROVIDERS says is running.
	startsProviders bool
	// needsOutputs is monitor.Options.NeedsOutputs.
	needsOutputs bool
}

func quirksOf(runtime string) quirks {
	return map[string]quirks{"yaml": {dialsSockets: true, startsProviders: true, needsOutputs: true}, "python": {dialsSockets: true}}[runtime]
}

// language runs a program through one of Pulumi's language hosts, which is kept from one run to the next.
type language struct {
	runtime string
	quirks  quirks
	found   plugins.Found
	info    *rpc.ProgramInfo
	schemas *schemas

	mu     sync.Mutex // held for a run
	relay  *relay
	server *server // nil until the first run, and after one that failed
}

func findLanguage(project *files.Project, dialects dialect.Set) (*language, error) {
	dir, entry, err := locate(project)
	if err != nil {
		return nil, err
	}
	l := &language{runtime: project.Runtime.Name, quirks: quirksOf(project.Runtime.Name), schemas: newSchemas(dialects)}
	if l.found, err = (plugins.Finder{Project: project}).Host(l.runtime); err != nil {
		return nil, err
	}
	l.info = &rpc.ProgramInfo{RootDirectory: filepath.Dir(project.Path), ProgramDirectory: dir, EntryPoint: entry}
	l.info.Options, err = runtimeOptions(project.Path)
	return l, err
}

// runtimeOptions returns them as they were typed, since only the host knows what they mean.
func runtimeOptions(path string) (*structpb.Struct, error) {
	text, err := textfile.Read(path, value.MaxBytes)
	if err != nil {
		return nil, err
	}
	var typed struct {
		Runtime any
		Others  map[string]any `yaml:",inline"`
	}
	if err := textfile.DecodeYAML(path, textfile.UnixLines(text), &typed); err != nil {
		return nil, err
	}
	runtime, _ := typed.Runtime.(map[string]any)
	options, _ := runtime["options"].(map[string]any)
	encoded, err := structpb.NewStruct(options)
	if err != nil {
		return nil, &diag.Error{Source: path, Field: "runtime.options", Cause: err, Next: "put the value in quotes"}
	}
	return encoded, nil
}

// run runs the program once, against the monitor at an address.
func (l *language) run(ctx context.Context, info goal.Info, engine goal.Monitor, address string) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer func() {
		if err != nil {
			l.stop() // with whatever the program left running
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	if l.relay == nil {
		if l.relay, err = newRelay(l.schemas, l.quirks.dialsSockets); err != nil {
			return err
		}
	}
	detach, err := l.relay.attach(address)
	if err != nil {
		return err
	}
	defer detach()
	l.schemas.configure(info.Config)
	if err := l.ensureStarted(ctx); err != nil {
		return err
	}
	if !l.quirks.dialsSockets {
		address = l.relay.address
	}
	defer l.server.Relay(func(line string) { engine.Print(colors.ReplaceAllString(line, "")) })()
	return l.verdict(rpc.NewLanguageRuntimeClient(l.server.conn).Run(ctx, l.request(info, address)))
}

var colors = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (l *language) request(info goal.Info, address string) *rpc.RunRequest {
	request := &rpc.RunRequest{
		Project: info.Project, Stack: info.Stack, Organization: monitor.Organization, DryRun: info.Preview, Parallel: math.MaxInt32,
		MonitorAddress: address, LoaderTarget: l.relay.address, Info: l.info,
		Pwd: l.info.GetProgramDirectory(), Program: l.info.GetEntryPoint(), // older hosts read these
	}
	request.Config, request.ConfigSecretKeys = property.ConfigTexts(info.Config)
	return request
}

func (l *language) verdict(reply *rpc.RunResponse, err error) error {
	switch {
	case status.Code(err) == codes.Unavailable:
		return &diag.Error{Cause: fmt.Errorf("%s ended before the program had", l.name()), Next: "see what it printed"}
	case err != nil:
		return &diag.Error{Cause: fmt.Errorf("%s: %s", l.name(), status.Convert(err).Message())}
	case reply.GetError() != "":
		return &diag.Error{Cause: errors.New("the program failed: " + reply.GetError()), Next: "see what it printed"}
	case reply.GetBail():
		return &diag.Error{Cause: errors.New("the program failed"), Next: "see what it printed"}
	}
	return nil
}

func (l *language) name() string { return "pulumi-language-" + l.runtime }

func (l *language) ensureStarted(ctx context.Context) error {
	if l.server != nil && !l.server.Ended() {
		return nil
	}
	if err := l.start(ctx); err != nil || !l.quirks.startsProviders {
		return err
	}
	// A program that cannot be read has no packages, and its run says why.
	required, _ := rpc.NewLanguageRuntimeClient(l.server.conn).GetRequiredPackages(ctx, &rpc.GetRequiredPackagesRequest{Info: l.info})
	if added, err := l.schemas.offer(required.GetPackages()...); err != nil || !added {
		return err
	}
	return l.start(ctx) // it learns of providers only from its environment
}

func (l *language) start(ctx context.Context) (err error) {
	l.stop()
	command := program.Command{
		Path: l.found.Path, Args: append(slices.Clone(l.found.Args), l.relay.address), Dir: l.info.GetProgramDirectory(),
		Env: append(slices.Clone(l.found.Env), "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true"), // it would check no pin
	}
	if l.quirks.startsProviders {
		if err := l.schemas.offerNative(); err != nil {
			return err
		}
		command.Env = append(command.Env, "PULUMI_DEBUG_PROVIDERS="+strings.Join(l.schemas.ports(), ","))
	}
	if l.server, err = startServer(ctx, command); err == nil {
		_, err = rpc.NewLanguageRuntimeClient(l.server.conn).Handshake(ctx, &rpc.LanguageHandshakeRequest{EngineAddress: l.relay.address})
	}
	if err != nil && status.Code(err) != codes.Unimplemented {
		return &diag.Error{Source: l.found.Path, Cause: fmt.Errorf("starting the language host: %w", err), Next: "install it again"}
	}
	return nil
}

func (l *language) stop() {
	if l.server != nil {
		l.server.close()
		l.server = nil
	}
}

func (l *language) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stop()
	l.schemas.close()
	if l.relay != nil {
		l.relay.close()
	}
	return nil
}
