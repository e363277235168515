package main

// Model-written opinion words, beside the lexicon's seeds: common in daily life
// but rare in the data, which is mostly about films, restaurants, hotels and books.

const englishPraise = `accurate admire adorable affordable appealing appreciate attentive bargain blessed bright calm
	caring cheerful clean clear clever comfy confident convenient courteous cozy cute delighted dependable durable eager easy
	effective efficient elegant encouraging engaging entertaining excited exciting fabulous fair fascinating flawless fresh
	generous gentle gorgeous graceful grateful handy healthy honest hopeful ideal improved inspiring intuitive joyful kind
	lucky neat optimistic peaceful polite powerful practical professional prompt proud quick quiet reasonable refreshing
	relaxed relieved responsive rewarding safe satisfying secure smart smooth solid spacious stable stunning sturdy
	stylish successful supportive sweet tasty tender thankful thoughtful thrilled tidy touching trust useful valuable
	warm welcoming worth worthwhile`

const englishBlame = `afraid anxious arrogant ashamed awkward betrayed bitter bland blurry bug buggy careless cheated
	clumsy clunky complain confusing cracked cramped crash crashes crowded cruel damage damaged dangerous defect defective
	delay delayed depressed desperate difficult difficulty dishonest embarrassed error errors exhausted expensive fake fault
	faults filthy flaw flaws flimsy fragile frustrated furious glitch gloomy greasy guilty harmful harsh hassle heartbroken
	helpless hopeless hurt ignored incompetent inconvenient inferior issue issues jealous lag laggy late lazy leak leaks lonely
	misleading missing mistake moldy nervous noisy offensive outdated overpriced pain painful rotten ruined rusty scam scared
	scratched selfish shoddy sick sloppy slow sluggish smelly soggy stained stale stressed stuck tasteless tired trouble
	unfair unhelpful unreliable unsafe unstable upset weak worried worthless wrong`

const chinesePraise = `安静 安全 安心 踏实 放心 省心 贴心 暖心 用心 细心 耐心 舒心 称心 感人 感动 感激 感谢 欣慰 兴奋 激动 自豪 骄傲 幸运
	轻松 愉快 痛快 乐观 自信 期待 惊喜 温暖 温柔 温馨 亲切 友善 和气 礼貌 周到 负责 专业 敬业 诚实 真诚 靠谱 可靠 稳定 流畅 顺畅 顺利 成功
	高效 及时 准时 迅速 便捷 省事 实用 耐用 结实 牢固 精致 精美 细腻 柔软 轻便 宽敞 明亮 整洁 卫生 清晰 清爽 新鲜 香 香甜 鲜美 可口 美味 好喝
	地道 正宗 实惠 划算 超值 便宜 公道 合适 合身 美观 时尚 优雅 可爱 帅气 迷人 生动 有趣 幽默 好玩 好听 好用 有用 有效 健康 聪明 出色 厉害
	给力 过瘾 享受 佩服 欣赏 支持 值得`

const chineseBlame = `孤独 孤单 寂寞 绝望 崩溃 沮丧 失落 委屈 心酸 心寒 心烦 烦躁 焦虑 紧张 害怕 恐惧 担心 压抑 悲伤 悲哀 尴尬 丢人 羞愧 内疚
	疲惫 累 疼 痛 苦 恼火 窝火 厌烦 厌恶 反感 嫌弃 抱怨 扫兴 傲慢 粗鲁 蛮横 刻薄 自私 虚伪 懒散 马虎 拖拉 拖延 延误 迟到 出错 错误 失误 缺陷
	瑕疵 破损 损坏 断裂 开裂 变形 褪色 生锈 发霉 变质 腐烂 过期 漏气 漏电 死机 闪退 卡顿 卡 慢 贵 昂贵 吵 嘈杂 拥挤 狭窄 潮湿 昏暗 阴暗 脏乱 臭
	刺鼻 异味 油腻 腻 咸 难喝 难懂 模糊 混乱 繁琐 费劲 费事 吃力 笨重 僵硬 单薄 陈旧 过时 老套 单调 枯燥 乏味 空洞 幼稚 低俗 山寨 次品 虚假
	忽悠 吃亏 危险 伤害 过敏 困难`
