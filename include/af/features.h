/**
 * @file
 * Lists of image features.
 */
#include <af/cxx.h>

#ifndef AF_FEATURES_H
#define AF_FEATURES_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A list of image features, as five f32 columns. The detectors of af/vision.h make one, and say
 * what its columns mean. Release it with af_release_features().
 *
 * The functions that give a column lend it: the handle lasts until the list's last handle is
 * released, and need not be released itself. To keep it longer, call af_retain_array().
 */
typedef void *af_features;

/** A list of `num` features that are all zeros, for af_write_array() to fill. */
AFAPI af_err af_create_features(af_features *feat, dim_t num);

/** Another handle to the same list. */
AFAPI af_err af_retain_features(af_features *out, af_features feat);

/** Ends a handle. Null is accepted. */
AFAPI af_err af_release_features(af_features feat);

/** The number of features. With none, the columns are empty arrays. */
AFAPI af_err af_get_features_num(dim_t *num, af_features feat);

/** Lends the positions along dimension 1 of the picture; from af_susan(), along dimension 0. */
AFAPI af_err af_get_features_xpos(af_array *out, af_features feat);

/** Lends the positions along dimension 0 of the picture; from af_susan(), along dimension 1. */
AFAPI af_err af_get_features_ypos(af_array *out, af_features feat);

/** Lends the scores. A stronger feature has a greater one. */
AFAPI af_err af_get_features_score(af_array *score, af_features feat);

/** Lends the orientations: radians from af_orb(), degrees from af_sift() and af_gloh(), else 0. */
AFAPI af_err af_get_features_orientation(af_array *orientation, af_features feat);

/** Lends the sizes, in pixels. A corner's is 1. */
AFAPI af_err af_get_features_size(af_array *size, af_features feat);

#ifdef __cplusplus
}
#endif

#endif
