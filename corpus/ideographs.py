"""Runs of ideographs as further words. Most Chinese words have two or three, and one alone is vague to search by."""

import numpy as np

from pairrank.corpus.characters import CHARACTERS, IDEOGRAPH, KIND
from pairrank.corpus.tokens import Tokens
from pairrank.corpus.words import Words

# The ideographs that foreign names are usually spelled with.
SOUND_LETTERS = frozenset(
    "阿埃艾爱安昂奥澳巴芭拜班邦保堡鲍贝本比彼毕宾波玻伯博勃卜布查柴察彻茨策达大戴代丹当道得德登邓迪狄底蒂帝第丁东都"
    "杜敦顿多厄俄恩尔法凡范菲非斐费芬丰冯佛夫福弗伏甫富盖甘冈高戈哥格葛根贡古圭果哈海罕汉豪赫黑亨洪侯胡华怀惠霍基吉"
    "季济加嘉贾坚简杰捷金卡喀凯坎康考柯科可克肯孔库夸奎昆拉腊莱赖兰朗劳勒乐雷蕾黎里理莉丽利立莲廉良列烈林琳留隆龙卢"
    "鲁路露吕伦罗萝洛马玛麦迈曼芒毛茅梅门蒙孟米密敏明摩莫墨默姆穆慕拿娜纳那乃奈南瑙内嫩能尼妮涅宁纽农努诺欧帕派潘庞"
    "培佩彭蓬皮匹平泼珀普浦齐奇契恰钱乔切钦琴琼丘茹若瑞萨撒塞赛桑瑟森莎沙山珊尚绍舍申圣施诗史士什舒朔斯思丝松苏孙索"
    "塔泰太坦汤唐陶特滕提廷汀通图土吐托陀妥瓦万旺威韦维卫魏温文翁沃乌武伍西锡希悉席夏香肖歇谢辛欣兴休修逊雅亚延扬耶"
    "叶伊依以易因印英尤约泽扎札詹哲珍治芝朱卓兹佐祖"
)
_SOUND_POINTS = np.array(sorted(map(ord, SOUND_LETTERS)), np.uint32)
_LONGEST_WORD, _LONGEST_NAME = 3, 6


def ideographs_among(words: Words) -> np.ndarray:
    return np.asarray(CHARACTERS[words.letters[words.starts[:-1]], KIND] == IDEOGRAPH)


def with_ideograph_runs(tokens: Tokens) -> Tokens:
    """Each run stands before its last ideograph, and adds nothing to a sentence's length."""
    words = tokens.words
    if not (is_ideograph := ideographs_among(words)).any():
        return tokens
    points = words.letters[words.starts[:-1]][tokens.ids]
    place_in_sentence = np.arange(len(points)) - np.repeat(tokens.starts[:-1], tokens.lengths)
    in_word, in_name = is_ideograph[tokens.ids], np.isin(points, _SOUND_POINTS)
    letters, lengths, places, ids = [words.letters], [np.diff(words.starts)], [], []
    ends, keys = np.flatnonzero(in_word), tokens.ids[in_word].astype(np.int64)
    for length in range(2, _LONGEST_NAME + 1):
        fits = (place_in_sentence[ends] >= length - 1) & in_word[ends - np.minimum(length - 1, ends)]
        ends, keys = ends[fits], keys[fits]
        if length > _LONGEST_WORD:
            is_name = in_name[ends[:, None] - np.arange(length)].all(axis=1)
            ends, keys = ends[is_name], keys[is_name]
        _, first, keys = np.unique(keys * len(words) + tokens.ids[ends - length + 1], True, True)
        places.append(ends)
        ids.append(keys + sum(map(len, lengths)))
        letters.append(points[ends[first, None] + np.arange(1 - length, 1)].ravel())
        lengths.append(np.full(len(first), length))
    more = Words(np.concatenate(letters), np.concatenate([[0], *lengths]).cumsum())
    more.roman_lengths[len(words) :] = -1  # a word counts its letters and one space
    inserted = np.concatenate(places)
    starts = tokens.starts + np.searchsorted(np.sort(inserted), tokens.starts)
    return Tokens(more, np.insert(tokens.ids, inserted, np.concatenate(ids)), starts)
