package site

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/anole/anole/sdk"
)

const (
	// agent is the name under which the host fetches.
	agent = "anole"
	// maxRobots is how much of a robots.txt is read. RFC 9309 asks for at least this.
	maxRobots = 500 << 10
)

// robots is what a site's robots.txt says to us.
type robots struct {
	group    *robotstxt.Group
	sitemaps []string
	// hash identifies the rules.
	hash string
}

// fetchRobots follows RFC 9309: a file that is not there allows everything, and one that cannot be had allows nothing.
func fetchRobots(web *sdk.Web, site *url.URL) (robots, error) {
	response, err := web.Fetch(sdk.Request{URL: resolve(site, "/robots.txt").String()})
	switch {
	case leavesOrigin(err), err == nil && isClientError(response):
		return parseRobots(nil)
	case err != nil:
		return robots{}, err
	case response.Status/100 != 2:
		return robots{}, fmt.Errorf("%w, so nothing may be fetched", statusError(response))
	}
	return parseRobots(response.Body)
}

// leavesOrigin reports whether the host refused a request because it led to another origin.
func leavesOrigin(err error) bool {
	coded, hasCode := errors.AsType[*sdk.Error](err)
	return hasCode && coded.Code == sdk.Unsupported
}

var (
	agentLine   = regexp.MustCompile(`(?i)^user-agent\s*:\s*[^\s/]+`)
	ruleLine    = regexp.MustCompile(`(?i)^((dis)?allow\s*:\s*\S*|crawl-delay\s*:\s*\d{1,9}(\.\d+)?)`)
	sitemapLine = regexp.MustCompile(`(?i)^sitemap\s*:\s*(\S+)`)
)

// parseRobots gives the library only well-formed lines, because it refuses a whole file for one bad one.
func parseRobots(data []byte) (robots, error) {
	text := strings.TrimPrefix(string(data[:min(len(data), maxRobots)]), "\ufeff")
	var r robots
	var rules strings.Builder
	isBreak := func(c rune) bool { return c == '\n' || c == '\r' }
	for line := range strings.FieldsFuncSeq(strings.ToValidUTF8(text, ""), isBreak) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), "#")
		sitemap := sitemapLine.FindStringSubmatch(line)
		if sitemap != nil {
			r.sitemaps = append(r.sitemaps, sitemap[1])
		}
		rule := agentLine.FindString(line)
		if rule == "" && rules.Len() > 0 {
			rule = ruleLine.FindString(line)
		}
		name, value, found := strings.Cut(rule, ":")
		if found {
			fmt.Fprintf(&rules, "%s: %s\n", strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	parsed, err := robotstxt.FromString(rules.String())
	if err != nil {
		return r, fmt.Errorf("its robots.txt cannot be read: %w", err)
	}
	r.group = parsed.FindGroup(agent)
	r.hash = hashOf([]byte(rules.String()))
	return r, nil
}

// allows reports whether a URL may be fetched. It tests the URL both with and without its percent escapes, since a rule
// may be written either way.
func (r robots) allows(u *url.URL) bool {
	sent := u.RequestURI()
	read, err := url.PathUnescape(sent)
	return r.group.Test(sent) && (err != nil || read == sent || r.group.Test(read))
}

// delay returns the seconds to wait between requests.
func (r robots) delay() float64 { return r.group.CrawlDelay.Seconds() }
