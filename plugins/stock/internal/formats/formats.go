// Package formats gathers the stock plugins for office files, the web, tables, data and pictures. They are apart from
// the core module, so that a folder of Markdown does not pay to compile them.
package formats

import (
	"github.com/anole/anole/plugins/data"
	"github.com/anole/anole/plugins/office"
	"github.com/anole/anole/plugins/picture"
	"github.com/anole/anole/plugins/site"
	"github.com/anole/anole/plugins/table"
	"github.com/anole/anole/plugins/tiff"
	"github.com/anole/anole/plugins/web"
	"github.com/anole/anole/sdk"
)

// Module returns the module, for the Wasm guest and the process alike.
func Module() sdk.Module {
	return sdk.Module{
		Name:    "formats",
		Version: "1",
		Loaders: append(office.Loaders(), web.Loader(), table.Loader(), data.Loader(), picture.Loader(), tiff.Loader()),
		Sources: []sdk.Source{site.Source()},
	}
}
