package android

import (
	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/model"
)

// describeAPKs gives the rules what they need to know of the packaging.
func (p *part) describeAPKs() (all []*model.APK) {
	for _, k := range p.apks {
		k.Split, k.IsPatch = k.split(), p.inPatch(k)
		if k.manifest != nil {
			k.Package, k.IsTest, k.TargetSDK = k.manifest.pkg, k.manifest.instruments != "", k.manifest.targetSDK
		}
		for _, base := range p.apks {
			if k.input == base.input || p.buildsOn(k, base) {
				k.BuildsOn = append(k.BuildsOn, &base.APK)
			}
		}
		all = append(all, &k.APK)
	}
	return all
}

func (p *part) originFinder() func(*model.Source, string) model.Origin {
	o := &origins{inputs: p.builder.buildInputs, usual: p.builder.Config.List("android-usual-origins"), listed: map[*archive.Archive][]model.Coordinates{}}
	return func(holder *model.Source, class string) model.Origin {
		if holder == nil {
			return o.of(nil, class)
		}
		return o.of(p.holders[holder.Name], class)
	}
}
