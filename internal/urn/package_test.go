package urn

import "testing"

func TestPackageOf(t *testing.T) {
	for token, want := range map[string]string{
		"kubernetes:apps/v1:Deployment":       "kubernetes",
		"pulumi:providers:kubernetes":         "kubernetes",
		"tofu:hashicorp/tls:PrivateKey":       "tofu:hashicorp/tls",
		"pulumi:providers:tofu:hashicorp/tls": "tofu:hashicorp/tls",
		"tofutti:index:Bar":                   "tofutti",
		"":                                    "",
	} {
		if got := PackageOf(token); got != want {
			t.Errorf("%q: got %q, want %q", token, got, want)
		}
	}
}

func TestAHostedProviderKeepsItsWholeType(t *testing.T) {
	const token = "pulumi:providers:tofu:hashicorp/tls"
	if got := ShortType(token); got != token {
		t.Errorf("got %q", got)
	}
}
