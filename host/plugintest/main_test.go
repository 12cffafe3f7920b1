package plugintest_test

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/process"
)

// TestMain lets the test binary be the module under test, so that nothing has to be compiled.
func TestMain(m *testing.M) {
	if os.Getenv("ANOLE_PLUGIN") == "1" {
		process.Serve(module())
	}
	os.Exit(m.Run())
}

// module has plugins that are right, unless their setting "mistake" names one to make.
func module() sdk.Module {
	info := func(name string) sdk.Info {
		settings := []sdk.Setting{{Name: "mistake", Type: sdk.String}}
		return sdk.Info{Name: name, Description: "A test.", Settings: settings}
	}
	return sdk.Module{
		Name:    "pupil",
		Version: "1",
		Sources: []sdk.Source{{Info: info("pages"), Schemes: []string{"pages"}, List: list, Read: read}},
		Loaders: []sdk.Loader{
			{Info: sdk.Info{Name: "fragile"}, Match: []string{"*.glass"}, Load: crash},
			{Info: info("boxes"), Match: []string{"*.box"}, Load: unpack},
			{Info: sdk.Info{Name: "text"}, Load: loadText},
		},
		Transformers: []sdk.Transformer{{Info: info("mask"), Transform: mask}},
		Expanders:    []sdk.Expander{{Info: info("jargon"), Expand: expand}},
	}
}

// listings counts the steps, for the mistake of a version that changes by itself.
var listings int

// list reads files of the form "PAGE NEXT", where NEXT is the next such file, if any.
func list(settings sdk.Settings, request sdk.ListRequest) (sdk.Listing, error) {
	mistake := settings.String("mistake")
	site := strings.TrimPrefix(request.Address, "pages:")
	if mistake == "endless" {
		listings++
		return sdk.Listing{Items: []sdk.Item{{ID: "a"}}, Next: []sdk.Cursor{{Name: strconv.Itoa(listings)}}}, nil
	}
	data, err := request.Web.Get(site + cmp.Or(request.Cursor.Name, "first"))
	isHidden := mistake == "hides errors" || mistake == "hides later errors" && request.Cursor.Name != ""
	switch {
	case err != nil && isHidden:
		return sdk.Listing{}, nil
	case err != nil:
		return sdk.Listing{}, err
	case len(data) == 0 && mistake == "trusts the server":
		panic("no page")
	case len(data) == 0 || len(data) > 100:
		return sdk.Listing{}, sdk.Errorf(sdk.Damaged, "that is no index")
	}

	page, next, _ := strings.Cut(string(data), " ")
	item := sdk.Item{ID: site + page, Version: "1"}
	switch mistake {
	case "no version":
		item.Version = ""
	case "new version":
		listings++
		item.Version = strconv.Itoa(listings)
	case "wrong id":
		item.ID += ".gone"
	}
	var listing sdk.Listing
	if mistake != "skips the known" || request.Known[item.ID] == "" {
		listing.Items = []sdk.Item{item}
	}
	if next != "" {
		listing.Next = []sdk.Cursor{{Name: next}}
	}
	return listing, nil
}

func read(settings sdk.Settings, request sdk.ReadRequest) ([]byte, error) {
	if settings.String("mistake") == "ignores the status" {
		response, err := request.Web.Fetch(sdk.Request{URL: request.Item.ID})
		return response.Body, err
	}
	return request.Web.Get(request.Item.ID)
}

func crash(sdk.Settings, sdk.File) ([]sdk.Document, error) { panic("it broke") }

// loadText stands in for the stock loader of that name.
func loadText(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	return []sdk.Document{{Text: string(file.Data)}}, nil
}

func unpack(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	part := &sdk.Part{Name: "inner.md", Data: file.Data}
	if settings.String("mistake") == "same file" {
		part.Name = "inner.box"
	}
	return []sdk.Document{{Part: part}}, nil
}

func mask(settings sdk.Settings, doc sdk.Document) (sdk.Change, error) {
	mistake := settings.String("mistake")
	if doc.Text == "" && mistake == "needs text" {
		return sdk.Change{}, sdk.Errorf(sdk.NoText, "there is no text")
	}
	var change sdk.Change
	// The count of characters is the mistake, since offsets count bytes.
	for at, r := range []rune(doc.Text) {
		if r == 'é' && mistake == "counts characters" {
			change.Edits = append(change.Edits, sdk.Edit{Range: sdk.Range{Start: at, End: at + 1}})
		}
	}
	for at, r := range doc.Text {
		isEnough := mistake == "idle" || mistake == "only the first" && len(change.Edits) > 0
		if r == '7' && !isEnough {
			change.Edits = append(change.Edits, sdk.Edit{Range: sdk.Range{Start: at, End: at + 1}, Text: "#"})
		}
	}
	return change, nil
}

func expand(settings sdk.Settings, query string) ([]sdk.Alternative, error) {
	mistake := settings.String("mistake")
	alternative := sdk.Alternative{Query: strings.ReplaceAll(query, "PTO", "leave"), Weight: 0.5}
	switch {
	case mistake == "heavy":
		alternative.Weight = 2
	case mistake == "echo" && strings.TrimSpace(query) != "":
	case mistake == "idle" || alternative.Query == query:
		return nil, nil
	}
	return []sdk.Alternative{alternative}, nil
}
