package layout

import "github.com/cldoctor/cldoctor/model"

// androidInputs collects what is set aside for Android.
type androidInputs struct{}

// takeAndroid sets aside an APK, a bundle or a dex file.
func (b *builder) takeAndroid(entry) bool { return false }

// takeBuildInputs sets aside a unit's entries if they are to be dexed.
func (b *builder) takeBuildInputs(_, _ []entry) bool { return false }

// takeDeclared sets aside the config's loaders if they are Android's.
func (b *builder) takeDeclared([]declared) (bool, error) { return false, nil }

func (b *builder) buildAndroid() ([]*model.Deployable, error) { return nil, nil }
