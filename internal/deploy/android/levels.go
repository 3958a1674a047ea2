package android

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/internal/platform"
)

// levels is a range of API levels, with both ends in it.
type levels struct{ lowest, highest int }

// parseLevels reads N or N-M.
func parseLevels(text string) (levels, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	lowest, lowErr := strconv.Atoi(strings.TrimSpace(from))
	highest, highErr := strconv.Atoi(strings.TrimSpace(to))
	switch {
	case lowErr != nil || highErr != nil || lowest < 1 || highest < lowest:
		return levels{}, fmt.Errorf("%q is not an API level or a range of them, such as 28 or 24-35", text)
	case highest < platform.OldestAndroid || highest > platform.NewestAndroid:
		return levels{}, fmt.Errorf("API level %d is not built in: the known levels are %d to %d", highest, platform.OldestAndroid, platform.NewestAndroid)
	}
	return levels{lowest, highest}, nil
}

// ChoosePlatform implements plan.Part.
func (p *part) ChoosePlatform() (reason string, err error) {
	p.levels, reason, err = p.builder.chooseLevels(p)
	return reason, err
}

// chooseLevels returns the levels to check, and why those.
func (b *builder) chooseLevels(p *part) (levels, string, error) {
	if named := cmp.Or(b.AndroidAPI, p.Settings.Platform.Android); named != "" {
		return b.namedLevels(p, named)
	}
	lowest, reason := p.minSDK, fmt.Sprintf("minSdk is %d", p.minSDK)
	if p.minSDKOf != p.Name {
		reason += " in " + p.minSDKOf
	}
	switch {
	case p.minSDK == 0:
		lowest, reason = p.impliedLevel()
	case p.minSDK < platform.OldestAndroid && !p.toDex:
		p.Notef("minSdk is %d, but levels below %d run on Dalvik and are not checked", p.minSDK, platform.OldestAndroid)
	case p.minSDK > platform.NewestAndroid:
		p.Notef("minSdk is %d, but the newest known level is %d, which stands in for it", p.minSDK, platform.NewestAndroid)
	}
	return levels{min(max(lowest, platform.OldestAndroid), platform.NewestAndroid), platform.NewestAndroid}, reason, nil
}

func (b *builder) namedLevels(p *part, named string) (levels, string, error) {
	namedBy := "--android-api"
	if b.AndroidAPI == "" {
		namedBy = b.Config.File
	}
	chosen, err := parseLevels(named)
	if err != nil {
		return levels{}, "", fmt.Errorf("%s: %w", namedBy, err)
	}
	if chosen.lowest < platform.OldestAndroid {
		chosen.lowest = platform.OldestAndroid
		p.Notef("levels below %d run on Dalvik and are not checked", platform.OldestAndroid)
	}
	if chosen.lowest < p.minSDK {
		p.Notef("minSdk is %d, so devices below that level do not install %s", p.minSDK, p.minSDKOf)
	}
	return chosen, "named by " + namedBy, nil
}

// impliedLevel stands in for minSdk: the code is meant for devices that can load it.
func (p *part) impliedLevel() (level int, reason string) {
	level, reason = platform.OldestAndroid, "no manifest gives a minSdk"
	because := ""
	for _, l := range p.Loaders {
		if p.on[l].since > level {
			level, because = p.on[l].since, fmt.Sprintf(", and a %s loader needs API %d", l.Kind.Name, p.on[l].since)
		}
		for _, e := range l.Path {
			if first := dex.FirstLevel(e.Source.DexVersion); first > level {
				level, because = first, fmt.Sprintf(", and dex version %03d needs API %d", e.Source.DexVersion, first)
			}
		}
	}
	return level, reason + because
}
