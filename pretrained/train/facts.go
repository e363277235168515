package main

// The neutral rows of the data are chat and dialogue, so without these
// model-written patterns any plain statement would pass for a review. A fact is
// one choice from each list of a pattern.

var englishFacts = [][]string{
	{
		"the |our |the next |today's |my ",
		"class|flight|interview|show|appointment|delivery|match|conference|breakfast|checkout|film|call",
		" is| starts| begins| ends| was| is scheduled| takes place",
		" at ten| at 7:30| on Monday| tomorrow| in the afternoon| next week| in room 4| at midnight| in March| downstairs",
	},
	{
		"the |this |that |my |their ",
		"room|phone|book|restaurant|car|office|package|laptop|building|movie|menu|apartment|table|bag",
		" is on the left| is near the station| has two parts| is black| is made of steel| was made in 2015| is upstairs| weighs two kilos| is in the city centre| has a number on it| comes in three sizes| belongs to my brother",
	},
	{
		"I|we|he|she|they|my sister|the driver|the company",
		" went to| walked to| called| arrived at| will visit| drove past| moved to| wrote to| parked at",
		" the bank| the airport| the library| the store| the school| London| the office| the hotel",
		"| yesterday| after lunch| on Tuesday| last year| at six",
	},
}

var chineseFacts = [][]string{
	{
		"|今天的|我们的|下一场|这次",
		"课程|航班|面试|演出|比赛|早餐|电影|培训|活动|讲座",
		"十点|七点半|星期一|明天|下午|下周|在二楼|三月|晚上",
		"开始|结束|进行",
	},
	{
		"|这个|那个|我的|他们的",
		"房间|手机|书|餐厅|汽车|办公室|包裹|电脑|大楼|宾馆|菜单|桌子|衣服|屏幕",
		"在左边|在车站旁边|分为两部分|是黑色的|是金属做的|是去年生产的|在楼上|重两公斤|位于市中心|上面有编号|有三种尺寸|是我哥哥的",
	},
	{
		"我|我们|他|她|他们|我姐姐|司机|公司的人",
		"|昨天|午饭后|星期二|去年|六点",
		"去了|走到|路过|到达|要去|联系了|搬到",
		"银行|机场|图书馆|超市|学校|北京|办公室|酒店",
	},
}
