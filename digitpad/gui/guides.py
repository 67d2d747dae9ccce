"""What each page is for, and things to try on it."""

GUIDES = {
    "Draw": (
        "Write a digit or a number. A model never sees your ink, only the last of the four "
        "pictures under the canvas.",
        "Look inside: the model's working follows your pen. Point at a unit of a network to light "
        "the cells that it sees. Each algorithm that you train shows something else.",
        "Break it: write a digit on its side, or a letter. Why shows the cells that decided the "
        "answer, and Similar the training digits that yours was like.",
        "Teach it: press the right digit's key. The built-in model follows at once, and U undoes "
        "the lesson.",
        "Move it: untick 'Centre the ink' and write to one side. The same shape now fills other "
        "cells, and to most models that is another digit.",
    ),
    "Read": (
        "Open, drop or paste scans, photos or PDFs, and choose whether they hold numbers, tables "
        "or a form. Ctrl+T opens a sample of each.",
        "Enter accepts a cell, or what you type over it, and goes to the next one that is unsure "
        "or breaks a sum. Then export the list.",
        "The wheel zooms the page. Drag a rectangle over plain numbers to read only that part, or "
        "double-click a digit to see it on Draw.",
    ),
    "Train": (
        "Choose a dataset and an algorithm, and press Train. A classifier learns from labels; a "
        "clusterer finds groups without them. Point at a setting to see what it does.",
        "Click a cell of Confusion to see the digits behind it.",
        "Train again on 100 samples, or with a preparation step, and compare the test errors. "
        "Every model answers on the Draw page.",
        "Training error is measured on the digits that it was fitted to. A test error far above "
        "it means that the model has learnt them by heart.",
    ),
    "Clusters": (
        "A clusterer groups digits without seeing their labels. Each picture is the mean of one "
        "group.",
        "Press < and then . to go through the run one step at a time. F5 gives the replay the "
        "whole page.",
        "Run k-means again: from another random start, it settles on other groups.",
        "Click a mean to see its members, from the most typical to the least.",
    ),
    "Compare": (
        "The digits are cut into folds. Each classifier is tested on every fold in turn, after "
        "training on the others. Tick 'Classifiers' to compare them all.",
        "Click a row to see its mistakes and what it learned.",
        "Copy and Save make a titled slide of any figure.",
        "Sweep varies one setting, and plots training and held-out error against it. For a "
        "clusterer, it helps to choose how many clusters. Click a point to see that model.",
        "Studies repeats the experiments of two papers, and checks their claims.",
    ),
    "Data": (
        "Browse a dataset's digits, and see what centring and each preparation step do to them.",
        "PCA rebuilds digits, and your own drawing, from as many components as the slider says.",
        "Draw a new dataset with labels of your own, such as + and −, and train on it at once.",
        "Import a file or a folder of your own digits, to train on them like any others.",
    ),
}
