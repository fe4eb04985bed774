import numpy as np
import pytest

from analytics.arrays import normalised
from analytics.gibbs.chain import counted
from analytics.planted import Habits, draw_posts
from analytics.topics.compounds import separated

WORDS = 3 * Habits.words_per_topic + Habits.common_words


def separate(slot_of_subject, past_subject, users=100, seed=0):
    """Each post's subject, and its topic once a sampler's topics have been separated."""
    posts = draw_posts(np.zeros(users, int), np.ones((users, 3)), Habits(), np.random.default_rng(seed))
    document, word = np.repeat(np.arange(len(posts.topic)), Habits.words_per_post), posts.words.ravel()
    topic = np.array(slot_of_subject, np.uint16)[posts.topic][document]
    slots = max(slot_of_subject) + 1
    past = np.zeros((WORDS, slots))
    past[:, 0] = normalised(np.bincount(posts.words[posts.topic == past_subject].ravel(), minlength=WORDS))
    topic, added = separated(topic, document, word, counted(word, topic, (WORDS, slots)), past)
    assert topic.max() == slots - 1 + added
    return posts.topic, topic[:: Habits.words_per_post]


@pytest.mark.parametrize("older", [0, 1])
def test_the_subject_that_a_topic_had_before_keeps_it(older):
    subject, topic = separate([0, 0, 1], past_subject=older)
    wanted = np.select([subject == older, subject == 2], [0, 1], 2)
    assert np.mean(topic == wanted) > 0.99


@pytest.mark.parametrize("users", [4, 25, 300])
@pytest.mark.parametrize("seed", range(3))
def test_a_topic_of_one_subject_stays_whole(users, seed):
    subject, topic = separate([0, 1, 2], past_subject=0, users=users, seed=seed)
    np.testing.assert_array_equal(topic, subject)
