"""Other libraries' nearest equivalents of the steps that learn nothing."""

import numpy as np
from sklearn.preprocessing import binarize

from tests.benchmarks.race import Fitted, flat


def stateless(apply):
    def side(data, seed):
        apply(data.images)
        return Fitted(apply)

    return side


def each_image(change):
    return stateless(lambda images: flat(np.array([change(image) for image in images])))


@stateless
def scikit_binarise(images):
    return binarize(flat(images), threshold=129.5 / 255)


@each_image
def opencv_centre(image):
    import cv2

    moments, (rows, columns) = cv2.moments(image), image.shape
    right = round(columns // 2 - moments["m10"] / moments["m00"])
    down = round(rows // 2 - moments["m01"] / moments["m00"])
    move = np.float32([[1, 0, right], [0, 1, down]])
    return cv2.warpAffine(image, move, (columns, rows), flags=cv2.INTER_NEAREST)


@each_image
def opencv_deskew(image):
    import cv2

    moments = cv2.moments(image)
    slant = moments["mu11"] / max(moments["mu02"], 1e-6)
    shear = np.float32([[1, -slant, slant * moments["m01"] / moments["m00"]], [0, 1, 0]])
    return cv2.warpAffine(image, shear, image.shape[::-1])


@each_image
def scikit_hog(image):
    from skimage.feature import hog

    return hog(image, 12, (4, 4), (1, 1))
