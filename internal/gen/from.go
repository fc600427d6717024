package gen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// maxDescription is the most bytes that ReadFrom takes, whatever their format.
const maxDescription = 256 << 20

// ReadFrom reads a description of types, such as a Discovery document, from a path or an
// http(s) URL. AllowHost is a host that the user agrees may be sent credentials.
func ReadFrom(ctx context.Context, packages registry.Registry, projectDir, fileOrURL, allowHost string) ([]*schema.API, error) {
	source, open := fileOrURL, func() (io.ReadCloser, error) { return os.Open(fileOrURL) }
	if address, err := url.Parse(fileOrURL); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
		source = address.Scheme + "://" + address.Host + address.EscapedPath() // the rest may hold a key
		open = func() (io.ReadCloser, error) { return download(ctx, fileOrURL) }
	}
	data, err := readLimited(open)
	if err != nil {
		return nil, &diag.Error{Source: source, Cause: err, Next: "give --from a Discovery document or a file of CRDs, as a path or a URL"}
	}
	apis, err := parse(packages, registry.Project{Dir: projectDir}, textfile.Decode(data), allowHost)
	return apis, diag.About("", source, err)
}

// parse gives a file to the first package that knows its format.
func parse(packages registry.Registry, project registry.Project, data []byte, allowHost string) ([]*schema.API, error) {
	for _, entry := range packages.Listed {
		if entry.Types.Parse == nil {
			continue
		}
		if apis, err := entry.Types.Parse(data, allowHost, project); err != nil || len(apis) > 0 {
			return apis, err
		}
	}
	return nil, errors.New("it describes no types")
}

func readLimited(open func() (io.ReadCloser, error)) ([]byte, error) {
	reader, err := open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", maxDescription>>20)
	if file, ok := reader.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > maxDescription {
			return nil, tooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxDescription+1))
	if len(data) > maxDescription {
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
