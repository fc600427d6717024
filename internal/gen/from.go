package gen

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/discovery"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// ReadFrom reads a Discovery document or a file of CRDs, from a path or an http(s)
// URL. The host in a document's rootUrl will be sent the user's token, so one
// outside googleapis.com is refused unless it is allowHost.
func ReadFrom(ctx context.Context, fileOrURL, allowHost string) ([]*schema.API, error) {
	source, open := fileOrURL, func() (io.ReadCloser, error) { return os.Open(fileOrURL) }
	if address, err := url.Parse(fileOrURL); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
		source = address.Scheme + "://" + address.Host + address.EscapedPath() // the rest may hold a key
		open = func() (io.ReadCloser, error) { return download(ctx, fileOrURL) }
	}
	data, err := readLimited(open)
	if err != nil {
		return nil, &diag.Error{Source: source, Cause: err, Next: "give --from a Discovery document or a file of CRDs, as a path or a URL"}
	}
	apis, err := parse(textfile.Decode(data), allowHost)
	return apis, diag.About("", source, err)
}

func readLimited(open func() (io.ReadCloser, error)) ([]byte, error) {
	reader, err := open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", discovery.MaxSize>>20)
	if file, ok := reader.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > discovery.MaxSize {
			return nil, tooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(reader, discovery.MaxSize+1))
	if len(data) > discovery.MaxSize {
		return nil, tooLarge
	}
	return data, err
}

func download(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 5 * time.Minute}).Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err // without the URL
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return response.Body, nil
}

func parse(data []byte, allowHost string) ([]*schema.API, error) {
	if !isDiscovery(data) {
		core, err := catalog.Load(schema.Kubernetes, "core/v1")
		if err != nil {
			return nil, err
		}
		apis, err := openapi.ParseCRDs(data, core)
		if err != nil {
			return nil, fmt.Errorf("neither a Discovery document nor a usable file of CRDs: %w", err)
		}
		return apis, nil
	}
	api, err := discovery.Read(data)
	if err != nil {
		return nil, err
	}
	if err := checkHost(api.RootURL, allowHost); err != nil {
		return nil, err
	}
	return []*schema.API{api}, nil
}

// isDiscovery takes any JSON object that is not Kubernetes' for a Discovery
// document, so that a broken one is reported as such.
func isDiscovery(data []byte) bool {
	data = bytes.TrimLeft(data, " \t\r\n")
	if !bytes.HasPrefix(data, []byte("{")) {
		return false
	}
	var top struct{ APIVersion, RootURL string }
	if err := json.Unmarshal(data, &top); err != nil {
		return !bytes.Contains(data, []byte("apiextensions.k8s.io"))
	}
	return top.RootURL != "" || top.APIVersion == ""
}

func checkHost(rootURL, allowHost string) error {
	root, err := url.Parse(rootURL)
	if err != nil {
		return err
	}
	if strings.HasSuffix(strings.ToLower(root.Host), ".googleapis.com") || strings.EqualFold(root.Host, allowHost) {
		return nil
	}
	return &diag.Error{
		Field: "rootUrl",
		Cause: fmt.Errorf("%q is outside googleapis.com, and it would be sent your Google access token", root.Host),
		Next:  fmt.Sprintf("if you trust that host, run again with --allow-host %q", root.Host),
	}
}
