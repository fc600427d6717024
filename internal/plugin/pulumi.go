package plugin

import (
	"net"
	"strconv"
	"strings"
)

// Pulumi returns the handshake of a Pulumi plugin, which prints the loopback port that it listens on.
func Pulumi() Handshake { return pulumi{Host: "127.0.0.1"} }

type pulumi struct{ Host string }

func (pulumi) environment(string, []byte) []string {
	return withoutTraces([]string{"CHECKPOINT_DISABLE=1", "PULUMI_SKIP_UPDATE_CHECK=true"}) // many wrap a Terraform provider
}

func (h pulumi) parse(line string) (*endpoint, error) {
	line = strings.TrimSpace(line)
	if line == "" || strings.Trim(line, "0123456789") != "" {
		return nil, nil
	}
	if port, err := strconv.ParseUint(line, 10, 16); err != nil || port == 0 {
		return nil, errHandshake
	}
	return &endpoint{Network: "tcp", Address: net.JoinHostPort(h.Host, line)}, nil
}

func (pulumi) methods() housekeeping {
	return housekeeping{ping: "/grpc.health.v1.Health/Check", cancel: "/pulumirpc.ResourceProvider/Cancel", refuses: true}
}
