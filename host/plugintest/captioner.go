package plugintest

import (
	"context"
	"strings"

	"github.com/anole/anole/sdk"
)

func (t *tester) captioner(ctx context.Context) {
	checks := suite[sdk.Image, string]{
		call:      caption,
		same:      func(a, b string) bool { return a == b },
		ifVarying: Warning,
		ordinary:  []input[sdk.Image]{{"a PNG picture", gradient(64, 48)}},
		odd: []input[sdk.Image]{
			{"a picture of one pixel", gradient(1, 1)},
			{"a very thin picture", gradient(1000, 1)},
			{"a broken picture", brokenPicture()},
			{"a picture of no bytes", sdk.Image{MediaType: "image/jpeg"}},
		},
	}
	for _, file := range t.samples {
		picture := pictureOf(file)
		if t.samplesGiven || strings.HasPrefix(picture.MediaType, "image/") {
			checks.ordinary = append(checks.ordinary, input[sdk.Image]{file.Name, picture})
		}
	}
	checks.run(ctx, t)
}
