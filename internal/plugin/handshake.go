package plugin

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/child"
)

// Handshake is how a kind of plugin is told that it has a host, and says where it listens.
// It travels to the keeper, so each kind is registered with gob.
type Handshake interface {
	// environment returns what the plugin must find set, given a private folder and the host's certificate.
	environment(folder string, certificate []byte) []string
	// parse reads a line of the plugin's output. It returns nil if that is not the handshake.
	parse(line string) (*endpoint, error)
	methods() housekeeping
}

// housekeeping names the methods that the keeper calls by itself, each with an empty request. Any may be unset.
type housekeeping struct {
	// ping may be answered in any way. output is a stream that must be read, or the plugin blocks when it prints.
	ping, output, shutdown string
	// cancel is the last call to a plugin that does not leave by itself.
	cancel string
	// refuses is set if the plugin answers with gRPC's errors, each of which is then a Refusal.
	refuses bool
}

// environment returns what a keeper and its plugin inherit. It cannot be a list of what is allowed, as helm's is,
// since each provider finds its credentials in variables of its own.
func environment(environ []string) []string {
	return child.Without(child.WithoutKeys(environ), "PURLIN_*", "PULUMI_BACKEND_URL", "PULUMI_ACCESS_TOKEN",
		"TF_LOG*", "TF_ACC_LOG*", "TF_TEMP_LOG_PATH", "TF_ENCRYPTION", "PLUGIN_MULTIPLEX_GRPC", "PLUGIN_UNIX_SOCKET_*")
}

// OpenTofu returns the handshake of the OpenTofu provider with a short name, such as tls.
func OpenTofu(name string) Handshake { return openTofu{Name: name} }

type openTofu struct{ Name string }

func (h openTofu) environment(folder string, certificate []byte) []string {
	env := []string{
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_PROTOCOL_VERSIONS=5,6", "PLUGIN_UNIX_SOCKET_DIR=" + folder, "PLUGIN_CLIENT_CERT=" + string(certificate),
		"PLUGIN_MIN_PORT=10000", "PLUGIN_MAX_PORT=25000", "CHECKPOINT_DISABLE=1",
	}
	own := "_PROVIDER_" + strings.ToUpper(strings.ReplaceAll(h.Name, "-", "_"))
	return append(withoutTraces(env), "TF_LOG"+own+"=off")
}

// withoutTraces turns off the loggers of Terraform's SDKs. Left alone, they write a trace of each call, which nobody would read.
func withoutTraces(env []string) []string {
	for _, logger := range []string{"_SDK", "_SDK_PROTO", "_SDK_FRAMEWORK", "_SDK_HELPER_SCHEMA", "_SDK_MUX"} {
		env = append(env, "TF_LOG"+logger+"=off")
	}
	return env
}

// parse reads a line such as 1|5|unix|/tmp/folder/plugin123|grpc|CERTIFICATE. No error quotes it, since it may be anything.
func (openTofu) parse(line string) (*endpoint, error) {
	fields := append(strings.Split(strings.TrimSpace(line), "|"), "")
	if len(fields) < 5 || fields[0] != "1" {
		return nil, nil
	}
	protocol, err := strconv.Atoi(fields[1])
	if err != nil {
		return nil, errHandshake
	}
	if !slices.Contains([]int{5, 6}, protocol) {
		return nil, fmt.Errorf("it speaks protocol %d, and Purlin speaks 5 and 6", protocol)
	}
	if fields[4] != "grpc" {
		return nil, errors.New("it does not speak gRPC")
	}
	at := &endpoint{Protocol: protocol, Network: fields[2], Address: fields[3]}
	if at.Certificate, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(fields[5], "=")); err != nil {
		return nil, errHandshake
	}
	if at.Network == "unix" {
		return at, nil
	}
	address, err := netip.ParseAddrPort(at.Address)
	if err != nil || at.Network != "tcp" {
		return nil, errHandshake
	}
	if !address.Addr().IsLoopback() || len(at.Certificate) == 0 {
		return nil, errors.New("it listens where others could call it")
	}
	return at, nil
}

var errHandshake = errors.New("its handshake makes no sense")

func (openTofu) methods() housekeeping {
	return housekeeping{
		ping: "/grpc.health.v1.Health/Check", output: "/plugin.GRPCStdio/StreamStdio", shutdown: "/plugin.GRPCController/Shutdown",
	}
}
