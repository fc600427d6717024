package main

import (
	"bytes"
	"go/format"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"

	compute "loadbalancer/gen/google/compute/v1"
	run "loadbalancer/gen/google/run/v2"
)

func TestSite(t *testing.T) {
	stack := purlintest.New(t, purlintest.Options{})
	if created := stack.Up(site).Summary.Create; created != 9 {
		t.Errorf("%d resources were created, want 9", created)
	}
	stack.Preview(site).Want(nil)

	service := purlintest.Fields[run.ServiceValue](stack, "run/v2:Service")
	endpoints := purlintest.Fields[compute.RegionNetworkEndpointGroupValue](stack, "compute/v1:RegionNetworkEndpointGroup")
	if endpoints.CloudRun.Service != path.Base(service.Name) {
		t.Errorf("the load balancer sends to %q, and the service is %q", endpoints.CloudRun.Service, service.Name)
	}
	rule := purlintest.Fields[compute.GlobalForwardingRuleValue](stack, "compute/v1:GlobalForwardingRule")
	if address := purlintest.Output[string](stack, "address"); address == "" || address != rule.IPAddress {
		t.Errorf("the output is %q, and the load balancer listens on %q", address, rule.IPAddress)
	}

	// A new domain needs a new certificate, and keeps the address.
	stack.Config["domain"] = "shop.example.com"
	stack.Up(site).Want(purlintest.Actions{"compute/v1:SslCertificate": auto.Replace, "compute/v1:TargetHttpsProxy": auto.Update})

	stack.Destroy().Want(purlintest.Actions{"*": auto.Delete})
}

func TestItStaysShort(t *testing.T) {
	const mostLines, mostColumns = 58, 139
	source, err := os.ReadFile("main.go")
	if err != nil {
		t.Fatal(err)
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
		t.Errorf("gofmt would change main.go (%v)", err)
	}
	if lines := bytes.Count(source, []byte("\n")); lines > mostLines {
		t.Errorf("main.go has %d lines, want %d at most", lines, mostLines)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(source), "\t", "    ")) {
		if len(strings.TrimSuffix(line, "\n")) > mostColumns {
			t.Errorf("this line is too long: %s", line)
		}
	}
}
